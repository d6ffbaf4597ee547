import { renameSync, rmSync } from "node:fs";
import { format } from "prettier";
import { expect, it } from "vitest";
import { addTo, SERVER } from "../../support/add.js";
import { makeProject } from "../../support/project.js";

const TOOL = "src/tools/shop-get-user.ts";
const OPTIONS = { params: ["id:string:e.g. 'a*1'"], env: ["SHOP_KEY"] };

async function withTool(files = {}) {
  const project = makeProject({ "src/server.ts": SERVER, ...files });
  expect(await addTo(project, "shop_get_user", OPTIONS)).toMatchObject({
    status: 0,
  });
  return project;
}

it("changes nothing on a repeat, after reformatting and with the body filled in", async () => {
  const project = await withTool();
  project.edit(TOOL, "throw notImplemented(input);", "return input.id;");
  for (const file of [
    TOOL,
    "src/server.ts",
    "src/tools/shop-get-user.test.ts",
  ]) {
    project.write(
      file,
      await format(project.read(file), {
        parser: "typescript",
        singleQuote: true,
        semi: false,
        printWidth: 30,
        endOfLine: "crlf",
      }),
    );
  }
  expect(await addTo(project, "shop_get_user", OPTIONS)).toMatchObject({
    status: 0,
    changes: [],
  });
});

it("overwrites a different tool of that name only with --force", async () => {
  const project = await withTool();
  const other = { ...OPTIONS, description: "Another." };
  expect(await addTo(project, "shop_get_user", other)).toMatchObject({
    status: 1,
    hint: expect.stringMatching(
      /^(?![^]*--force)[^]* edit shop_get_user --description Another\./,
    ),
  });
  expect(
    (await addTo(project, "shop_get_user", { ...other, force: true })).paths,
  ).toEqual([TOOL]);
  expect(project.read(TOOL)).toContain('"Another."');
});

it("knows a tool that was moved", async () => {
  const project = await withTool();
  renameSync(project.path(TOOL), project.path("src/tools/user.ts"));
  expect(await addTo(project, "shop_get_user")).toMatchObject({
    status: 1,
    message: expect.stringContaining("src/tools/user.ts:"),
  });
});

it("is not fooled by a longer name or a comment", async () => {
  const project = await withTool({
    "src/server.ts": `${SERVER}// registerMcpTool(server, shopGetTool); "shop_get"\n`,
  });
  await addTo(project, "shop_get");
  expect(project.read("src/server.ts").match(/^registerMcpTool.*/gm)).toEqual([
    "registerMcpTool(server, shopGetUserTool);",
    "registerMcpTool(server, shopGetTool);",
  ]);
});

it("records opt-outs, and lifts them when the test and the entry come", async () => {
  const project = makeProject({
    "src/server.ts": SERVER,
    "agent-tools.json": '{\r\n\t// Ours.\r\n\t"version": 1\r\n}\r\n',
  });
  const optedOut = await addTo(project, "shop_get_user", {
    test: false,
    register: false,
  });
  expect(optedOut.paths).toEqual([TOOL, "agent-tools.json"]);
  expect(optedOut.notes).toContain("registerMcpTool(server, shopGetUserTool);");
  expect(project.read("agent-tools.json")).toMatch(
    /^{\r\n\t\/\/ Ours\.\r\n[^]*"test": false,\r\n\t\t\t"register": false/,
  );
  expect((await addTo(project, "shop_get_user")).paths).toEqual([
    "src/tools/shop-get-user.test.ts",
    "src/server.ts",
    "agent-tools.json",
  ]);
  expect(project.read("agent-tools.json")).not.toContain("false");
});

it("extends .env.example once, and creates none", async () => {
  const project = await withTool({ ".env.example": "# Keys\r\nOTHER=1" });
  await addTo(project, "shop_get_order", { env: ["SHOP_KEY", "OTHER"] });
  expect(project.read(".env.example")).toBe(
    "# Keys\r\nOTHER=1\r\nSHOP_KEY=\r\n",
  );
  expect((await withTool()).exists(".env.example")).toBe(false);
});

it("shows in a dry run the very changes that a real run makes", async () => {
  const project = makeProject({ "src/server.ts": SERVER });
  const before = project.snapshot();
  const args = [
    "shop_sync_cart",
    "--description",
    "Sync.",
    "--max-result-chars",
    "2500",
  ];
  const { stdout } = await project.cli("--", ...args, "--dry-run");
  expect(stdout).toContain("\n+registerMcpTool(server, shopSyncCartTool);\n");
  expect(stdout).toMatch(
    /\nShopSyncCartTool: read_only=false {2}destructive=undeclared {2}concurrency_safe=false {2}max_result=2500\n$/,
  );
  const planned = await project.json(...args, "--dry-run");
  expect(project.snapshot()).toEqual(before);

  expect(await project.json("add", ...args)).toEqual({
    ...planned,
    changes: planned.changes.map(({ path, action }) => ({ path, action })),
  });
  const after = project.snapshot();
  const touched = Object.keys(after).filter(
    (path) => !path.endsWith("/") && after[path] !== before[path],
  );
  expect(planned.changes.map(({ path }) => path).sort()).toEqual(
    touched.sort(),
  );
});

it("keeps a configured catalog current", async () => {
  const project = await withTool({
    "agent-tools.json": { version: 1, catalog: "TOOLS.md" },
  });
  expect(project.read("TOOLS.md")).toContain("shop_get_user");
});

it("brings back a deleted tool file, and keeps its one entry", async () => {
  const project = await withTool();
  const before = project.snapshot();
  rmSync(project.path(TOOL));
  expect((await addTo(project, "shop_get_user", OPTIONS)).paths).toEqual([
    TOOL,
  ]);
  expect(project.snapshot()).toEqual(before);
});
