import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { satisfies } from "semver";
import { expect, it } from "vitest";
import { openHelpDesk } from "../support/demo.js";
import { CLI, makeFolder, REPO, run } from "../support/project.js";

const readme = readFileSync(join(REPO, "README.md"), "utf8");

it("shows what its commands really print and write", async () => {
  const project = openHelpDesk();
  await project.commit();
  const blocks = [...readme.matchAll(/```(console|diff)\n([^]*?)```/g)];
  expect(blocks.map(([, kind]) => kind)).toContain("diff");
  for (const [, kind, block] of blocks) {
    if (kind === "diff") {
      const { stdout } = await project.sh(
        "git add -N . && git diff -U0 -- . ':!*.test.ts'",
      );
      const lines = stdout.match(/^(\+|-(?!--)).*\n/gm);
      expect(lines.join("").replaceAll("+++ b/", "--- ")).toBe(block);
    }
    for (const step of block.split(/^\$ /m).slice(1)) {
      const [, command, shown] = /^((?:.*\\\n)*.*)\n([^]*)$/.exec(step);
      expect((await project.sh(command)).stdout.trimEnd()).toBe(
        shown.trimEnd(),
      );
    }
  }
});

it("has a demo that calls a tool, has a delete refused and catches a bad change", async () => {
  expect(readme).toContain("npm ci && npm run demo\nnpm ci && npm test\n");
  const clone = makeFolder();
  for (const entry of [
    "package.json",
    "dist",
    "templates",
    "references",
    "scripts/demo",
  ])
    cpSync(join(REPO, entry), clone.path(entry), { recursive: true });
  symlinkSync(join(REPO, "node_modules"), clone.path("node_modules"));

  const { status, stdout, stderr } = await run("npm", ["run", "demo"], {
    cwd: clone.root,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(
    /< .*Printer is jammed[^]*< desk_delete_ticket was not approved[^]*\nescalation +desk_search_tickets +now writes/,
  );
  expect(stdout).not.toMatch(/warn/i);
});

it("installs with no warning on the oldest Node that it names", () => {
  const { packages } = JSON.parse(
    readFileSync(join(REPO, "package-lock.json"), "utf8"),
  );
  const [, node] = /fresh clone, on Node ([\d.]+)/.exec(readme);
  const noisy = Object.entries(packages).filter(
    ([, { engines, deprecated, optional }]) =>
      deprecated ||
      (!optional && !satisfies(`${node}.0`, engines?.node ?? "*")),
  );
  expect(noisy.map(([path]) => path)).toEqual([]);
});

it("links only to pages and headings that exist", () => {
  const pages = [
    "README.md",
    ...readdirSync(join(REPO, "docs"))
      .filter((name) => name.endsWith(".md"))
      .map((name) => `docs/${name}`),
  ];
  const anchorsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of pages) {
    for (const [link, path, anchor] of readFileSync(
      join(REPO, page),
      "utf8",
    ).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const file = path ? join(REPO, dirname(page), path) : join(REPO, page);
      expect(existsSync(file), `${page}: ${link}`).toBe(true);
      if (anchor) expect(anchorsOf(file), `${page}: ${link}`).toContain(anchor);
    }
  }
});

it("shows what list really prints for the example", async () => {
  const page = readFileSync(join(REPO, "docs/list.md"), "utf8");
  const { stdout } = await run("node", [CLI, "list"], {
    cwd: join(REPO, "example"),
  });
  expect(page).toContain(`$ npx create-agent-tool list\n${stdout}\`\`\``);
});
