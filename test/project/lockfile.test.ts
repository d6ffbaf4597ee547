import { describe, expect, it, vi } from "vitest";
import { Draft } from "../../src/files/draft.js";
import { Packages } from "../../src/project/packages.js";
import { addTo } from "../support/add.js";
import { makeFolder } from "../support/project.js";

const YARN_1 = "# yarn lockfile v1\n\n";
const BERRY = "__metadata:\n  version: 8\n\n";

/** Each locks zod 3.23.8 for `packages/old`, and 3.25.76 for `packages/new`. */
const WORKSPACES = {
  npm: {
    "package-lock.json": {
      packages: {
        "node_modules/zod": { version: "3.25.76" },
        "packages/old/node_modules/zod": { version: "3.23.8" },
      },
    },
  },
  pnpm: {
    "pnpm-lock.yaml": `lockfileVersion: '9.0'
importers:
  .: {}
  packages/new:
    dependencies:
      zod: { specifier: ^3.24.0, version: 3.25.76(peer@1.0.0) }
  packages/old:
    dependencies:
      zod: { specifier: ^3.23.0, version: 3.23.8 }
`,
  },
  "Yarn 1": {
    "yarn.lock": `${YARN_1}zod@^3.22.0, zod@^3.23.0:\n  version "3.23.8"\n\nzod@^3.24.0:\n  version "3.25.76"\n`,
  },
  "Yarn Berry": {
    "yarn.lock": `${BERRY}"zod@npm:^3.22.0, zod@npm:^3.23.0":\n  version: 3.23.8\n\n"zod@npm:^3.24.0":\n  version: 3.25.76\n`,
  },
  Bun: {
    "bun.lock": `{
  "workspaces": { "packages/old": { "name": "@shop/old", }, },
  "packages": {
    "zod": ["zod@3.25.76", "", {}, "sha512-"],
    "@shop/old/zod": ["zod@3.23.8", "", {}, "sha512-"],
  }
}`,
  },
};

const npmLock = (version) => ({
  "package-lock.json": { packages: { "node_modules/zod": { version } } },
});
const clone = (dependencies, files) =>
  makeFolder({
    "package.json": { type: "module", dependencies },
    "tsconfig.json": {},
    ...files,
  });
const zodIn = (root) => new Packages(new Draft(root)).version("zod");

describe("before an install", () => {
  it.each(Object.entries(WORKSPACES))(
    "each package of a workspace has the zod that %s locked for it",
    async (_manager, files) => {
      const repo = clone(undefined, {
        ...files,
        "packages/old/package.json": { dependencies: { zod: "^3.23.0" } },
        "packages/new/package.json": { dependencies: { zod: "^3.24.0" } },
      });
      const addIn = (folder) =>
        addTo({ root: repo.path(folder) }, "rail_get_fare");
      expect(await addIn("packages/old")).toMatchObject({
        status: 1,
        message: "zod 3.23.8 is too old; 3.25.0 or later is needed.",
      });
      expect(zodIn(repo.path("packages/new"))).toBe("3.25.76");
      expect((await addIn("packages/new")).notes).not.toContain("allows older");
    },
  );

  it.each([
    ["package-lock.json", { dependencies: { zod: { version: "3.23.8" } } }],
    ["pnpm-lock.yaml", "dependencies:\n  zod: 3.23.8_peer@1.0.0\n"],
    ["pnpm-lock.yaml", "a: 1\n---\ndependencies:\n  zod:\n    version: 3.23.8"],
  ])("another format of %s is read: %j", (file, text) => {
    const { root } = clone({ zod: "^3.20.0" }, { [file]: text });
    expect(zodIn(root)).toBe("3.23.8");
  });

  it.each([
    npmLock("3.25.76"),
    { "yarn.lock": `${YARN_1}zod@^3.24.0:\n  version "3.25.76"\n` },
  ])("a zod that only comes along is the one written for", async (files) => {
    const project = clone({ other: "^1.0.0" }, files);
    const { installs } = await addTo(project, "rail_get_fare");
    expect(installs.flat()).toContain("zod@^3.25.76");
    expect(project.read("src/tools/rail-get-fare.ts")).toContain('"zod/v4"');
  });

  it("a version that package.json has moved on from does not count", () => {
    expect(zodIn(clone({ zod: "^4.1.0" }, npmLock("3.23.8")).root)).toBe(
      "4.1.0",
    );
  });

  it("packageManager chooses among lockfiles", () => {
    const { root } = makeFolder({
      "package.json": { packageManager: "npm@10.0.0" },
      "yarn.lock": `${YARN_1}zod@^3.23.0:\n  version "3.23.8"\n`,
      ...npmLock("3.25.76"),
    });
    expect(zodIn(root)).toBe("3.25.76");
  });

  it.each(["package-lock.json", "pnpm-lock.yaml", "yarn.lock"])(
    "a %s in mid-merge leaves a note of doubt",
    async (file) => {
      const project = clone(
        { zod: "^3.23.0" },
        { [file]: `${file}: {\n<<<<<<< HEAD\n` },
      );
      expect((await addTo(project, "rail_get_fare")).notes).toContain(
        "package.json allows older",
      );
    },
  );

  it.each(["pnpm", "Yarn 1"])(
    "the packed CLI brings its parser for %s",
    async (manager) => {
      const repo = clone(undefined, {
        ...WORKSPACES[manager],
        "packages/old/package.json": { dependencies: { zod: "^3.23.0" } },
      });
      const args = ["rail_get_fare", "--yes", "--cwd", "packages/old"];
      expect((await repo.json(...args)).error.message).toContain("zod 3.23.8");
    },
  );
});

it("reads no lockfile after an install", () => {
  const { root } = clone(
    { zod: "^3.23.0" },
    {
      ...npmLock("3.23.8"),
      "node_modules/zod/package.json": { version: "3.25.76" },
    },
  );
  const draft = new Draft(root);
  const read = vi.spyOn(draft, "read");
  const packages = new Packages(draft);
  expect(packages.version("zod")).toBe("3.25.76");
  expect(packages.version("prettier")).toBeUndefined();
  expect(read.mock.calls.join()).not.toContain("lock");
});
