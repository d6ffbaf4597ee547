import { join } from "node:path";
import { expect, it } from "vitest";
import { check } from "../../../src/commands/check.js";
import { addedLines, addTo, SERVER } from "../../support/add.js";
import { editIn } from "../../support/edit.js";
import { importTo, openApi } from "../../support/import.js";
import { CLI, makeProject, REPO, run } from "../../support/project.js";

const NAME = "shop_get_user";
const TOOL = "src/tools/shop-get-user.ts";
const TEST = "src/tools/shop-get-user.test.ts";
const BODY = "// Ours.\n    return { id: input.id };";
const CHAT = `import { generateText } from "ai";

export const reply = () => generateText({ model: "m", prompt: "hi", tools: {} });
`;

async function withTool(options = {}) {
  const project = makeProject(
    { "src/server.ts": SERVER },
    { modulesFrom: join(REPO, "test/frameworks"), dependencies: { ai: "*" } },
  );
  await addTo(project, NAME, {
    params: ["id:string:The user, e.g. 'u1'", "note:string:Why, e.g. 'audit'"],
    ...options,
  });
  project.edit(TOOL, "throw notImplemented(input);", BODY);
  project.edit(TOOL, ", notImplemented", "");
  return project;
}

it("leaves a tool that compiles, passes its test and runs as edited, in two registries", async () => {
  const project = await withTool();
  project.write("src/chat.ts", CHAT);
  const result = await editIn(project, NAME, {
    description: "Close one user's account.",
    params: ["files[].url:url:A link", "count:integer=2:How many"],
    removeParams: ["note"],
    destructive: true,
    validate: true,
    timeout: 5000,
    framework: "ai-sdk",
    registerIn: "src/chat.ts",
  });
  expect(result.notes).toContain("have a made-up value for files.");
  expect(project.read(TOOL)).toContain(BODY);
  expect(project.read("src/server.ts")).toContain("shopGetUserTool)");
  expect(project.read("src/chat.ts")).toContain("toAiSdk(shopGetUserTool)");
  project.write(
    "src/use.test.ts",
    `import { expect, it } from "vitest";
import { shopGetUserTool as tool } from "./tools/shop-get-user.js";
it("runs", async () => {
  const input = { id: "u1", files: [{ url: "https://example.com/" }] };
  expect(tool.inputSchema.parse(input)).toEqual({ ...input, count: 2 });
  expect(await tool.run(input, { approve: () => true })).toMatchObject({ ok: true });
  expect(await tool.run(input)).toMatchObject({ ok: false });
});`,
  );
  expect(await project.typecheck()).toBe("");
  const { testResults } = await project.vitest();
  const cases = testResults.flatMap((file) => file.assertionResults);
  expect(cases.filter(({ status }) => status === "failed")).toEqual([]);
  expect(
    cases.filter(({ status }) => status === "passed").map(({ title }) => title),
  ).toEqual(expect.arrayContaining(["runs", "does not run without approval"]));
}, 120_000);

it("gives the files that add would have written, there and back", async () => {
  const project = await withTool();
  const before = project.snapshot();
  const flags = { readOnly: false, destructive: true, concurrencySafe: false };
  const more = { permissions: true, maxResultChars: 2500 };
  await editIn(project, NAME, { destructive: true });
  await editIn(project, NAME, { readOnly: true, concurrencySafe: true });
  expect(project.read(TEST)).toBe(before[TEST]);

  await editIn(project, NAME, { destructive: true, ...more });
  const fresh = await withTool({ ...flags, ...more });
  expect(project.read(TOOL)).toBe(fresh.read(TOOL));
  // The comment that shows a call is the user's.
  const code = (text) => text.replace(/^ *\/\/.*\n/gm, "");
  expect(code(project.read(TEST))).toBe(code(fresh.read(TEST)));
});

it("adds only lines to a file with a BOM, CRLF and tabs, and nothing on a repeat", async () => {
  const project = await withTool();
  const before = `\uFEFF${project.read(TOOL).replaceAll("  ", "\t").replaceAll("\n", "\r\n")}`;
  project.write(TOOL, before);
  const options = { params: ["limit?:integer:At most"] };
  await editIn(project, NAME, options);
  expect(addedLines(before, project.read(TOOL))).toEqual([
    '\tlimit: z.number().int().optional().describe("At most"),\r',
  ]);
  expect((await editIn(project, NAME, options)).paths).toEqual([]);
});

it("keeps the checks and the description of a parameter that keeps its type", async () => {
  const project = await withTool();
  project.edit(TOOL, "note: z.string()", "note: z.string().min(3)");
  await editIn(project, NAME, { params: ["note?:string"] });
  expect(project.read(TOOL)).toContain(
    `note: z.string().min(3).optional().describe("Why, e.g. 'audit'"),`,
  );
});

it("replaces an example's value that a new type refuses", async () => {
  const project = await withTool();
  await editIn(project, NAME, { params: ["note:integer:A code, e.g. 7"] });
  expect(project.read(TOOL)).toContain('{ id: "u1", note: 7 }');
});

it("names each use of a removed parameter", async () => {
  const project = await withTool();
  const { notes } = await editIn(project, NAME, { removeParams: ["id"] });
  const lines = project.read(TOOL).split("\n");
  const line = lines.findIndex((each) => each.includes("input.id")) + 1;
  expect(notes).toContain(
    `id is removed, and is still used at ${TOOL}:${line}.`,
  );
  expect(project.read(TOOL)).not.toContain('"u1"');
});

it("registers a tool that was added with --no-register", async () => {
  const project = await withTool({ register: false });
  await editIn(project, NAME, { registerIn: "src/server.ts" });
  expect(project.read("src/server.ts")).toContain("shopGetUserTool)");
  expect(project.read("agent-tools.json")).not.toContain('"register"');
  const { findings } = await check({ cwd: project.root });
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
});

it("is what add suggests for a tool that exists", async () => {
  const project = await withTool();
  const { code, hint } = await addTo(project, NAME, {
    params: ["id:string:The user, e.g. 'u1'", "cost?:number:In $, or `free`"],
    validate: true,
  });
  expect(code).toBe("tool_exists");
  const [, command] = hint.split("\n");
  expect(command).toBe(
    `  create-agent-tool edit ${NAME} --param 'cost?:number:In $, or \`free\`' --remove-param note --validate --cwd ${project.root}`,
  );
  const script = command.replace("create-agent-tool", `node "${CLI}"`);
  expect(await run("sh", ["-c", script])).toMatchObject({ status: 0 });
  expect(project.read(TOOL)).toContain(BODY);
  expect(project.read(TOOL)).toContain("In $, or `free`");
}, 60_000);

it("refuses bad input and writes nothing", async () => {
  const project = await withTool();
  const before = project.snapshot();
  for (const [options, code] of [
    [{}, "invalid_arguments"],
    [{ name: "shop_get_usr", validate: true }, "unknown_tool"],
    [{ description: "New.", removeParams: ["nte"] }, "unknown_param"],
    [{ params: ["id:string"], removeParams: ["id"] }, "contradictory_flags"],
    [{ readOnly: true, destructive: true }, "contradictory_flags"],
    [{ params: ["id.part:string"] }, "invalid_param"],
    [{ description: " " }, "invalid_option"],
    [{ force: true }, "invalid_option"],
  ])
    expect(await editIn(project, NAME, options)).toMatchObject({
      status: 2,
      code,
    });
  expect(project.snapshot()).toEqual(before);
});

it("prints in a dry run the change that a real run makes", async () => {
  const project = await withTool();
  const before = project.snapshot();
  const args = ["edit", NAME, "--remove-param", "note", "--no-read-only"];
  const planned = await project.json(...args, "--dry-run");
  expect(project.snapshot()).toEqual(before);
  expect(planned).toMatchObject({
    status: 0,
    changes: [{ path: TEST }, { path: TOOL }],
    tools: [{ name: NAME, isReadOnly: false }],
  });
  expect(await project.json(...args)).toMatchObject({ tools: planned.tools });
  expect(project.read(TOOL)).not.toContain("note");
}, 60_000);

it("keeps an imported tool's new flag through sync, and reports no drift", async () => {
  const project = makeProject({
    "api.json": openApi({ "/docs": { put: { operationId: "updateDoc" } } }),
  });
  await importTo(project);
  const { notes, tools } = await editIn(project, "shop_update_doc", {
    destructive: true,
  });
  expect(tools).toMatchObject([{ isDestructive: true }]);
  expect(notes).not.toContain("import-stale");
  expect((await project.json("sync")).changes).toEqual([]);
});
