import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { ownVersion } from "../../src/util/assets.js";
import { init } from "../../src/commands/init.js";
import { SERVER } from "../support/add.js";
import { makeFolder } from "../support/project.js";
import { GET, GET_PRICE, open, withRuntime } from "../support/shop.js";

const run = (project, flags) => init({ ...flags, cwd: project.root });
const PINNED = `create-agent-tool@${ownVersion()} check --strict --format github`;

function stepsOf(project, path = ".github/workflows/agent-tools.yml") {
  // actionlint is no npm package, so it joins in only where it is installed.
  const lint = spawnSync("actionlint", ["-"], {
    input: project.read(path),
    encoding: "utf8",
  });
  if (!lint.error) expect(lint).toMatchObject({ stdout: "", status: 0 });
  const steps = parse(project.read(path)).jobs.check.steps.filter(
    (step) => step.run,
  );
  // The last step runs diff, with the command and folder that check has.
  const [check, diff] = steps.slice(-2);
  expect(diff.run).toContain(check.run.replace(/check .*/, "diff HEAD^1"));
  expect(diff["working-directory"]).toBe(check["working-directory"]);
  return steps.slice(0, -1);
}

it("writes the workflow for a repo of its own tools that cannot take the runtime", async () => {
  const project = makeFolder({
    ".git/HEAD": "",
    "package.json": {
      dependencies: { "@modelcontextprotocol/sdk": "1.15.1", zod: "3.23.0" },
    },
    "src/server.ts": SERVER,
  });
  const { changes, warnings } = await run(project, { ci: true });
  expect(changes.map(({ path }) => path).sort()).toEqual([
    ".github/workflows/agent-tools.yml",
    "agent-tools.json",
  ]);
  expect(warnings[0]).toMatch(/^No runtime was written.*too old/);
});

describe("init", () => {
  it("sets up a project that passes check, and leaves the framework open", async () => {
    const project = open();
    await run(project, { catalog: "TOOLS.md" });
    expect(JSON.parse(project.read("agent-tools.json"))).toEqual({
      version: 1,
      ruleset: 2,
      toolsDir: "src/tools",
      runtimeDir: "src/tools/agent-tool",
      catalog: "TOOLS.md",
    });
    expect(await project.check({ strict: true })).toEqual({
      ok: true,
      findings: [],
    });
    expect((await run(project, { catalog: "TOOLS.md" })).changes).toEqual([]);
  });

  it.each([
    ["README.md", "file_exists"],
    ["tools.txt", "invalid_option"],
  ])("refuses %s as the catalog", async (catalog, code) => {
    const project = await withRuntime({ "README.md": "# Shop\n" });
    const before = project.snapshot();
    await expect(run(project, { catalog })).rejects.toMatchObject({ code });
    expect(project.snapshot()).toEqual(before);
  });

  it("copies templates that add then uses, and keeps the team's edits", async () => {
    const project = await withRuntime();
    const template = "agent-tool-templates/tool.ts.hbs";
    await run(project, { templates: true });
    project.append(template, "// Owner: payments\n");
    expect(await run(project, { templates: true })).toEqual({
      changes: [],
      backups: [],
      warnings: [`${template} was kept as it is. Pass --force to replace it.`],
    });
    await project.add(GET_PRICE);
    expect(project.read(GET)).toContain("// Owner: payments");
    await run(project, { templates: true, force: true });
    expect(project.read(template)).not.toContain("payments");
  });
});

describe("init --ci", () => {
  it.each([
    [{}, ["npm install", `npx ${PINNED}`]],
    [{ "package-lock.json": "{}" }, ["npm ci", `npx ${PINNED}`]],
    [
      { "pnpm-lock.yaml": "" },
      [
        "corepack enable",
        "pnpm install --frozen-lockfile",
        `pnpm dlx ${PINNED}`,
      ],
    ],
    [
      { "yarn.lock": "" },
      ["corepack enable", "yarn install --frozen-lockfile", `npx ${PINNED}`],
    ],
    [
      { "yarn.lock": "", "package.json": { packageManager: "yarn@4.5.0" } },
      [
        "corepack enable",
        "yarn install --immutable",
        `yarn dlx --quiet ${PINNED}`,
      ],
    ],
    [
      { "package.json": { packageManager: "yarn@4.5.0" } },
      [
        "corepack enable",
        "yarn install --no-immutable",
        `yarn dlx --quiet ${PINNED}`,
      ],
    ],
    [
      {
        "package-lock.json": "{}",
        "package.json": { packageManager: "pnpm@9.15.0" },
      },
      ["corepack enable", "pnpm install", `pnpm dlx ${PINNED}`],
    ],
    [{ "deno.lock": "{}" }, ["deno install --frozen", `deno x ${PINNED}`]],
    [{ "bun.lock": "" }, ["bun install --frozen-lockfile", `bun x ${PINNED}`]],
    [
      {
        "pnpm-lock.yaml": "",
        "package.json": {
          devDependencies: { "create-agent-tool": "file:cli.tgz" },
        },
      },
      [
        "corepack enable",
        "pnpm install --frozen-lockfile",
        "pnpm exec create-agent-tool check --strict --format github",
      ],
    ],
  ])("follows %j", async (files, commands) => {
    const project = await withRuntime(files);
    await run(project, { ci: true });
    expect(stepsOf(project).map((step) => step.run)).toEqual(commands);
  });

  it.each([
    ["deno.lock", ["denoland/setup-deno@v2"]],
    ["bun.lock", ["oven-sh/setup-bun@v2"]],
    ["package-lock.json", []],
  ])("sets up the program that reads %s", async (lock, actions) => {
    const project = await withRuntime({ [lock]: "{}" });
    await run(project, { ci: true });
    const { steps } = parse(project.read(".github/workflows/agent-tools.yml"))
      .jobs.check;
    expect(steps.flatMap((step) => step.uses ?? []).slice(2)).toEqual(actions);
  });

  it("puts a package's workflow at the top of the repo", async () => {
    const folder = "apps/my: agent";
    const repo = makeFolder({
      ".git/HEAD": "",
      "package.json": {},
      "package-lock.json": "{}",
      [`${folder}/package.json`]: {},
    });
    const { changes } = await init({ ci: true, cwd: repo.path(folder) });
    const path = ".github/workflows/agent-tools-apps-my-agent.yml";
    expect(changes.map((each) => each.path)).toEqual(
      expect.arrayContaining([`../../${path}`, "agent-tools.json"]),
    );
    expect(repo.exists(`${folder}/agent-tools.json`)).toBe(true);
    expect(stepsOf(repo, path)).toEqual([
      { run: "npm ci" },
      { run: `npx ${PINNED}`, "working-directory": folder },
    ]);
  });
});
