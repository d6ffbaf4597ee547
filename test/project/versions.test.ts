import fs from "node:fs";
import { join } from "node:path";
import subset from "semver/ranges/subset.js";
import { describe, expect, it } from "vitest";
import { add } from "../../src/commands/add.js";
import { FRAMEWORK_PACKAGES, knownPeers } from "../../src/project/peers.js";
import { makeFolder, REPO } from "../support/project.js";

const AGENTS = "@openai/agents";
const CLAUDE = "@anthropic-ai/claude-agent-sdk";
const NODE = "@types/node";

/** `installed` gives a package's version, then its peer ranges. */
function projectWith(dependencies, installed = {}) {
  const manifests = Object.entries(installed).map(
    ([name, [version, peerDependencies]]) => [
      `node_modules/${name}/package.json`,
      { name, version, peerDependencies },
    ],
  );
  return makeFolder({
    "package.json": { type: "module", dependencies },
    "tsconfig.json": {},
    ...Object.fromEntries(manifests),
  });
}

const addTo = ({ root }, framework = "plain") =>
  add({ name: "a_get_b", yes: true, framework, cwd: root });

async function installsIn(project, framework) {
  return (await addTo(project, framework)).installs.flat();
}

describe("the framework", () => {
  it.each([
    ["openai-agents", {}, `${AGENTS}@^0.20.0`],
    ["openai-agents", { zod: "^4.1.0" }, `${AGENTS}@^0.20.0`],
    ["openai-agents", { zod: "^3.25.0" }, `${AGENTS}@^0.3.9`],
    ["ai-sdk", { zod: "3.25.76" }, "ai@^6.0.0"],
    [
      "claude-agent-sdk",
      { "@anthropic-ai/sdk": "^0.70.0" },
      `${CLAUDE}@^0.2.27`,
    ],
  ])("%s beside %j is %s", async (framework, declared, spec) => {
    expect(await installsIn(projectWith(declared), framework)).toContain(spec);
  });

  it.each([
    [
      "claude-agent-sdk",
      { zod: "^3.25.76" },
      `"zod@^4.6.0" "${CLAUDE}@^0.3.0"`,
    ],
    ["openai-agents", { zod: "3.25.20" }, `"zod@^3.25.76" "${AGENTS}@^0.3.9"`],
    ["ai-sdk", { zod: "4.0.5" }, '"zod@^4.6.0" "ai@^6.0.0"'],
    [
      "openai-agents",
      { zod: "^3.25.76", [AGENTS]: "0.0.4" },
      `"${AGENTS}@^0.3.9"`,
    ],
    ["openai-agents", { zod: "3.23.8", [AGENTS]: "^0.20.0" }, '"zod@^4.6.0"'],
  ])("%s is refused beside %j", async (framework, declared, specs) => {
    const project = projectWith(declared);
    const before = project.snapshot();
    await expect(addTo(project, framework)).rejects.toMatchObject({
      code: "outdated_package",
      hint: `Upgrade first: npm install ${specs}`,
    });
    expect(project.snapshot()).toEqual(before);
  });

  it("brings zod up within its declared range", async () => {
    const project = projectWith({ zod: "^4.0.0" }, { zod: ["4.0.5"] });
    expect(await installsIn(project, "ai-sdk")).toContain("zod@^4.6.0");
  });

  it("is left alone in a conflict that the project already lives with", async () => {
    const project = projectWith(
      { zod: "^3.25.76", [CLAUDE]: "^0.3.0" },
      { zod: ["3.25.76"], [CLAUDE]: ["0.3.0", { zod: "^4.0.0" }] },
    );
    const specs = await installsIn(project, "claude-agent-sdk");
    expect(specs.join(" ")).not.toMatch(/zod|claude/);
  });

  it("fits the zod of the workspace in a new package", async () => {
    const repo = projectWith({ zod: "^3.25.76" });
    repo.write("app/.git/HEAD", "");
    repo.write("node_modules/zod/package.json", { version: "3.25.76" });
    await addTo({ root: repo.path("app") }, "openai-agents");
    expect(JSON.parse(repo.read("app/package.json")).dependencies).toEqual({
      [AGENTS]: "^0.3.9",
      zod: "^3.25.76",
    });
  });
});

describe("a package of a workspace, whose root has zod and the framework", () => {
  function installsWith(files) {
    const repo = projectWith(
      { zod: "^3.25.0", ai: "^5.0.60" },
      { zod: ["3.25.76"] },
    );
    repo.write("app/package.json", { type: "module" });
    for (const [file, text] of Object.entries(files)) repo.write(file, text);
    return addTo({ root: repo.path("app") }, "ai-sdk");
  }

  it("declares them itself under pnpm", async () => {
    const { installs } = await installsWith({
      "pnpm-workspace.yaml": "packages: [app]\n",
    });
    expect(installs[0]).toEqual(["pnpm", "add", "zod@^3.25.76", "ai@^5.0.60"]);
  });

  it("shares them under npm", async () => {
    const { installs } = await installsWith({});
    expect(installs.join()).not.toMatch(/zod|ai@/);
  });
});

describe("the MCP SDK that another package brings", () => {
  const [V1, V2] = ["sdk", "server"].map(
    (each) => `@modelcontextprotocol/${each}`,
  );
  const route = (host) =>
    `import { createMcpHandler } from "${host}";\ncreateMcpHandler((server) => {\n  server.registerTool("a", {}, f);\n});\n`;

  it.each([
    [{ "mcp-handler": "^1.0.0" }, V1],
    [{ "mcp-handler": "^1.0.0", [V2]: "^2.6.0" }, V1],
    [{ "mcp-handler": "^2.0.0", [V1]: "^1.30.0" }, V2],
    [{ "mcp-handler": "latest" }, V2],
    [{ "@vercel/mcp-adapter": "latest" }, V1],
  ])("beside %j is %s", async (declared, sdk) => {
    const project = projectWith(declared);
    project.write("src/route.ts", route(Object.keys(declared)[0]));
    expect((await addTo(project, "mcp")).installs.join()).toContain(`${sdk}@`);
    expect(project.read("src/tools/agent-tool/mcp.ts")).toContain(`"${sdk}`);
  });

  it("is declared at the very version that came with it", async () => {
    const project = projectWith(
      { agents: "^0.5.0" },
      { agents: ["0.5.1"], [V1]: ["1.26.0"] },
    );
    expect(await installsIn(project, "mcp")).toContain(`${V1}@1.26.0`);
  });

  it("fits the peer range that the lockfile records", async () => {
    const project = projectWith({ "mcp-handler": "^1.0.0" });
    project.write(
      "pnpm-lock.yaml",
      `importers:\n  .:\n    dependencies:\n      mcp-handler: { version: 1.1.0 }\npackages:\n  mcp-handler@1.1.0:\n    peerDependencies: { "${V1}": 1.26.0 }\n`,
    );
    expect(await installsIn(project, "mcp")).toContain(`${V1}@1.26.0`);
  });
});

describe("zod", () => {
  const peer = (zod) => [{ other: "*" }, { other: ["1.0.0", { zod }] }];

  it.each([
    [{ [AGENTS]: "^0.20.0" }, {}, "^4.6.0", "zod"],
    [{ [AGENTS]: "^0.1.0" }, {}, "^3.25.76", "zod/v4"],
    [{ [AGENTS]: "0.0.14" }, {}, "3.25.40 - 3.25.67", "zod/v4"],
    [...peer("^3.23.8"), "^3.25.76", "zod/v4"],
    [...peer("^3.25.0 || ^4.8.0"), "^4.8.0", "zod"],
    [...peer(">=3.0.0 <3.25.68"), ">=3.25.0 <3.25.68", "zod/v4"],
    [...peer("workspace:*"), "^4.6.0", "zod"],
  ])("beside %j %j is %s", async (declared, installed, range, specifier) => {
    const project = projectWith(declared, installed);
    expect(await installsIn(project)).toContain(`zod@${range}`);
    expect(project.read("src/tools/a-get-b.ts")).toContain(`"${specifier}"`);
  });

  it("names a package that accepts no zod that will do", async () => {
    const { warnings } = await addTo(projectWith(...peer("~3.22.0")));
    expect(warnings.join("\n")).toContain("other 1.0.0 does not fit");
    const [declared, installed] = peer("~3.22.0");
    await expect(
      addTo(projectWith({ ...declared, zod: "~3.22.0" }, installed)),
    ).rejects.toMatchObject({
      hint: 'Upgrade first: npm install "zod@^3.25.76" other@latest',
    });
  });
});

it.each([
  [{}, ["vitest@^4.1.0", `${NODE}@^20.19.0`]],
  [{ [NODE]: "^22.0.0" }, ["vitest@^4.1.0"]],
  [{ [NODE]: "^18.19.0" }, ["vitest@^3.2.4"]],
  [{ [NODE]: "^16.18.0" }, ["vitest@^4.1.0", `${NODE}@^20.19.0`]],
  [{ vite: "^5.4.0" }, ["vitest@^3.2.4", `${NODE}@^20.19.0`]],
  [{ vitest: "^5.0.0" }, [`${NODE}@^22.12.0`]],
])("fits vitest and Node's types to %j", async (declared, expected) => {
  const specs = await installsIn(projectWith(declared));
  expect(specs.filter((spec) => /^(vitest|@types)/.test(spec)).sort()).toEqual(
    expected.sort(),
  );
});

it("knows the peer ranges of the releases that the suites install", () => {
  const names = ["vitest", ...FRAMEWORK_PACKAGES.map(({ name }) => name)];
  for (const name of names) {
    const file = join(
      REPO,
      "test/frameworks/node_modules",
      name,
      "package.json",
    );
    const { version, peerDependencies = {} } = JSON.parse(
      fs.readFileSync(file, "utf8"),
    );
    const known = knownPeers(name, version);
    expect("zod" in known, name).toBe("zod" in peerDependencies);
    for (const [peer, range] of Object.entries(known)) {
      const real = peerDependencies[peer];
      expect(
        subset(range, real) && subset(real, range),
        `${name}: ${peer}`,
      ).toBe(true);
    }
  }
});
