import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { list } from "../../src/commands/list.js";
import { remove } from "../../src/commands/remove.js";
import { sync } from "../../src/commands/sync.js";
import { check, diff } from "../../src/index.js";
import { addTo, MCP1, MCP2 } from "../support/add.js";
import { importTo, openApi } from "../support/import.js";
import {
  CLI,
  makeProject,
  node,
  REPO,
  run,
  STRICTEST,
} from "../support/project.js";

const SERVER = "src/server.ts";
const TOOL = "src/tools/stock-get-price.ts";
const COPY = "src/tools/agent-tool";
const PACKAGE = { runtime: "package" };
const API = openApi({
  "/news": {
    get: {
      operationId: "getNews",
      summary: "Get the latest news story.",
      responses: { 200: { description: "A story" } },
    },
  },
});

/** A server with no tools, in a project that has the packed build installed. */
async function installed(sdk = MCP2, files = {}) {
  const dependencies = {
    "create-agent-tool": "*",
    [/@[\w-]+\/\w+/.exec(sdk)[0]]: "*",
  };
  const project = makeProject(
    {
      [SERVER]: `${sdk}\n\nexport const server = new McpServer({ name: "a", version: "1" });\n`,
      ".gitignore": "node_modules\n",
      ...files,
    },
    { dependencies, modulesFrom: null },
  );
  mkdirSync(project.path("node_modules"));
  for (const name of [
    "zod",
    "vitest",
    "typescript",
    "@types",
    "@modelcontextprotocol",
  ])
    symlinkSync(
      join(REPO, "node_modules", name),
      project.path(`node_modules/${name}`),
    );
  await run("cp", [
    "-Rl",
    dirname(dirname(CLI)),
    project.path("node_modules/create-agent-tool"),
  ]);
  const git = (...args) =>
    run("git", ["-c", "user.name=t", "-c", "user.email=t@t.invalid", ...args], {
      cwd: project.root,
    });
  const commit = async () => (
    await git("add", "-A"),
    git("commit", "-qm", "x")
  );
  await git("init", "-q");
  await commit();
  return { ...project, git, commit, at: { cwd: project.root } };
}

const addPrice = (project, options) =>
  addTo(project, "stock_get_price", {
    description: "Get the latest trade price of one listed stock.",
    params: ["symbol:string:Ticker symbol, e.g. 'AAPL'"],
    ...options,
  });
const rulesOf = async ({ at }) =>
  (await check(at)).findings
    .map(({ rule }) => rule)
    .filter((rule) => rule !== "not-implemented");

describe("--runtime package", () => {
  it.each([
    ["mcp-v1", MCP1],
    ["mcp-v2", MCP2],
  ])(
    "adds a first tool on %s in under 100 lines, and a bundle has none of the CLI",
    async (adapter, sdk) => {
      const project = await installed(sdk);
      await addPrice(project, PACKAGE);
      await project.git("add", "-A");
      const { stdout } = await project.git("diff", "--cached", "--shortstat");
      expect(Number(/(\d+) insertions/.exec(stdout)[1])).toBeLessThan(100);
      expect(project.read(SERVER)).toContain(
        `import { registerMcpTool } from "create-agent-tool/runtime/${adapter}";`,
      );
      expect(await project.typecheck()).toBe("");
      expect(await rulesOf(project)).toEqual([]);

      const { metafile } = await build({
        absWorkingDir: project.root,
        entryPoints: [SERVER],
        bundle: true,
        platform: "node",
        metafile: true,
        write: false,
      });
      const ours = Object.keys(metafile.inputs).filter((path) =>
        path.startsWith("node_modules/create-agent-tool/"),
      );
      expect(new Set(ours.map(dirname))).toEqual(
        new Set(["node_modules/create-agent-tool/dist/runtime/esm"]),
      );
      expect(ours.filter((path) => /http|mastra/.test(path))).toEqual([]);
    },
  );

  it("is remembered, and serves the other commands", async () => {
    const project = await installed(MCP2, { "api.json": API });
    const empty = project.read(SERVER);
    await addPrice(project, PACKAGE);
    project.edit(TOOL, /throw notImplemented.*/, 'return "42";');
    await importTo(project, { all: true, service: "shop" });
    expect(project.exists(COPY)).toBe(false);
    expect(project.read(SERVER).match(/create-agent-tool/g)).toHaveLength(1);
    expect((await list(project.at)).tools).toMatchObject([
      { form: "guarded", registered: true },
      { form: "guarded", registered: true },
    ]);
    expect(await rulesOf(project)).toEqual([]);
    expect(await project.vitest()).toMatchObject({
      success: true,
      testResults: { length: 2 },
    });
    expect(
      (await project.cli("run", "stock_get_price", "--input", '{"symbol":"A"}'))
        .stdout,
    ).toContain("42");
    const serve = [process.execPath, CLI, "serve"];
    const { stdout } = await project.cli("audit", "--json", "--", ...serve);
    expect(JSON.parse(stdout).tools).toHaveLength(2);

    await project.commit();
    project.edit(TOOL, "isReadOnly: true", "isReadOnly: false");
    expect((await diff({ ...project.at, ref: "HEAD" })).findings).toMatchObject(
      [{ kind: "escalation" }],
    );
    for (const name of ["stock_get_price", "shop_get_news"])
      await remove(name, { ...project.at, force: true });
    expect(project.read(SERVER)).toBe(empty);
  });

  it("works from CommonJS", async () => {
    const project = await installed(MCP2, {
      [SERVER]: undefined,
      "tsconfig.json": {
        compilerOptions: {
          ...STRICTEST,
          verbatimModuleSyntax: false,
          noEmit: false,
          outDir: "out",
          rootDir: "src",
        },
      },
    });
    project.edit("package.json", '"module"', '"commonjs"');
    await addPrice(project, { ...PACKAGE, framework: "plain", test: false });
    await addTo(project, "stock_list_symbols", { test: false });
    expect(await project.typecheck()).toBe("");
    const script =
      'require("./out/tools/index.js").registry.run("stock_list_symbols", {}).then((r) => console.log(r.code))';
    expect((await node(["-e", script], project.at)).stdout).toBe(
      "not_implemented\n",
    );
  });

  it("is seen through a barrel, with no config", async () => {
    const project = await installed(MCP2, {
      "src/kit.ts": 'export * from "create-agent-tool/runtime";\n',
    });
    await addPrice(project);
    project.edit(TOOL, "create-agent-tool/runtime", "../kit.js");
    rmSync(project.path("agent-tools.json"));
    expect((await list(project.at)).tools).toMatchObject([
      { form: "guarded", registered: true },
    ]);
  });

  it("names the install where the package is no dependency", async () => {
    const project = makeProject();
    const at = { cwd: project.root };
    expect((await addPrice(project, PACKAGE)).notes).toMatch(
      /npm install "create-agent-tool@\^/,
    );
    expect(await rulesOf({ at })).toEqual(["runtime-missing"]);
  });
});

describe("sync --runtime", () => {
  it("moves a project there and back, and no tool changes", async () => {
    const project = await installed(MCP1, { "api.json": API });
    await addPrice(project);
    await importTo(project, { all: true, service: "shop" });
    project.write(
      "src/lazy.ts",
      `\uFEFFexport type T = import('./tools/agent-tool/index.js').Tool;\r\nexport const load = () => import('./tools/agent-tool/errors.js');\r\n`,
    );
    await project.commit();
    const attribute = await project.git(
      "check-attr",
      "linguist-generated",
      `${COPY}/run.ts`,
    );
    expect(attribute.stdout).toContain(": set");
    const { "agent-tools.json": config, ...before } = project.snapshot();
    const { tools } = await list(project.at);

    await sync({ ...project.at, ...PACKAGE });
    expect(readdirSync(project.path("src/tools"))).not.toContain("agent-tool");
    expect(await rulesOf(project)).toEqual([]);
    expect(await project.typecheck()).toBe("");
    expect((await list(project.at)).tools).toEqual(tools);
    expect((await diff({ ...project.at, ref: "HEAD" })).findings).toEqual([]);
    expect((await sync(project.at)).changes).toEqual([]);

    await sync({ ...project.at, runtime: "copy" });
    const { "agent-tools.json": now, ...after } = project.snapshot();
    expect(after).toEqual(before);
    expect(JSON.parse(now)).toEqual(JSON.parse(config));
  });

  it("follows the config, and loses an edit only by force", async () => {
    const project = await installed();
    await addPrice(project);
    project.edit(`${COPY}/define.ts`, "10_000", "20_000");
    project.edit("agent-tools.json", "{", '{ "runtime": "package",');
    expect(await rulesOf(project)).toEqual(["runtime-mixed"]);
    const before = project.snapshot();
    await expect(sync(project.at)).rejects.toThrow("define.ts");
    expect(project.snapshot()).toEqual(before);
    const { backups } = await sync({ ...project.at, force: true });
    expect(backups.map(({ path }) => path)).toContain(`${COPY}/define.ts`);
    expect(await rulesOf(project)).toEqual([]);
  });

  it.each([
    ["copy", "package"],
    ["package", "copy"],
  ])(
    "is what add names, where the project has the %s",
    async (has, runtime) => {
      const project = await installed();
      await addPrice(project, { runtime: has });
      expect(await addTo(project, "a_get_b", { runtime })).toMatchObject({
        code: "runtime_mixed",
        hint: expect.stringContaining(`sync --runtime ${runtime}`),
      });
    },
  );
});
