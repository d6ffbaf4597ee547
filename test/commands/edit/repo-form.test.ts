import { expect, it } from "vitest";
import { addTo, MCP1 } from "../../support/add.js";
import { editIn } from "../../support/edit.js";
import { makeProject } from "../../support/project.js";

const server = (code) =>
  makeProject({
    "src/server.ts": `${MCP1}
import { z } from "zod";

const server = new McpServer({ name: "wiki", version: "1" });
const reply = () => ({ content: [] });
${code}`,
  });

const AGENTS = {
  "src/tools.ts": `import { tool } from "ai";
import { z } from "zod";

export const getPage = tool({
  description: "Get a page.",
  inputSchema: z.object({ id: z.string() }),
  needsApproval: ({ id }) => id === "secret",
  execute: async ({ id }) => id,
});

export const listPages = tool({
  description: "List the pages.",
  inputSchema: z.object({}),
  execute: async () => [],
});
`,
  "src/reader.ts": `import { generateText } from "ai";
import { getPage, listPages } from "./tools.js";

export const read = () => generateText({ model: "m", prompt: "", tools: { getPage, listPages } });
`,
  "src/writer.ts": `import { generateText } from "ai";
import { listPages } from "./tools.js";

export const write = () => generateText({ model: "m", prompt: "", tools: { listPages } });
`,
};

async function expectRefused(project, name, options, code) {
  const before = project.snapshot();
  expect(await editIn(project, name, options)).toMatchObject({ code });
  expect(project.snapshot()).toEqual(before);
}

it("refuses to change a schema that another tool shares", async () => {
  const project = server(`const page = { id: z.string() };
server.registerTool("get_page", { description: "Get.", inputSchema: page }, reply);
server.registerTool("drop_page", { description: "Drop.", inputSchema: page }, reply);
`);
  const options = { description: "New.", params: ["depth:integer"] };
  await expectRefused(project, "get_page", options, "shared_field");
});

it("refuses a description that is computed", async () => {
  const project = server(
    `server.registerTool("get_page", { description: process.env.TEXT }, reply);\n`,
  );
  await expectRefused(
    project,
    "get_page",
    { description: "New." },
    "unknown_field",
  );
});

it("refuses an edit that other code overrules", async () => {
  const project = server(
    `server.registerTool("get_page", { inputSchema: z.object({ id: z.string() }).partial() }, reply);\n`,
  );
  await expectRefused(
    project,
    "get_page",
    { params: ["n:integer"] },
    "unsafe_edit",
  );
});

it("refuses flags that the form cannot honour, and keeps a rule for approval", async () => {
  const project = makeProject(AGENTS);
  for (const options of [
    { validate: true },
    { destructive: false },
    { framework: "mcp" },
  ])
    await expectRefused(project, "getPage", options, "unsupported_flag");
});

it("adds a tool to a second list of its framework, once", async () => {
  const project = makeProject(AGENTS);
  const options = { registerIn: "src/writer.ts" };
  expect((await editIn(project, "getPage", options)).paths).toEqual([
    "src/writer.ts",
  ]);
  expect(project.read("src/writer.ts")).toMatch(
    /import {[^}]*getPage[^]*tools: {[^}]*getPage/,
  );
  expect((await editIn(project, "getPage", options)).paths).toEqual([]);
});

it("is what add suggests for a repeat with another registry", async () => {
  const project = makeProject(AGENTS);
  const options = { form: "repo", registerIn: "src/reader.ts" };
  await addTo(project, "get_tag", options);
  expect(await addTo(project, "get_tag", options)).toMatchObject({ paths: [] });
  expect(
    await addTo(project, "get_tag", {
      ...options,
      registerIn: "src/writer.ts",
    }),
  ).toMatchObject({
    code: "tool_exists",
    hint: expect.stringContaining("edit getTag --register-in src/writer.ts"),
  });
});

it("updates a table of tools, and names a stale document and comment", async () => {
  const project = server(`server.registerTool("get_page", {
  description: "Get a page.",
  inputSchema: { id: z.string() },
  annotations: {
    readOnlyHint: true, // It only reads.
  },
}, reply);
server.registerTool("ping", { description: "Get a page." }, reply);
`);
  project.write(
    "README.md",
    "- `get_page`: Get a page.\n- `ping`: Get a page.\n",
  );
  project.write("docs/use.md", "# Use\n\nCall get_page with `id`.\n");
  const { notes } = await editIn(project, "get_page", {
    description: "Get <one>\npage.",
    removeParams: ["id"],
    readOnly: false,
  });
  expect(project.read("README.md")).toBe(
    "- `get_page`: Get \\<one\\> page.\n- `ping`: Get a page.\n",
  );
  expect(notes).toContain("docs/use.md:3.");
  expect(notes).toContain("A comment may now be untrue: src/server.ts:9.");
});

it("imports zod as a value for a first parameter, where it was only a type", async () => {
  const project = server(`export type Shape = z.ZodRawShape;
server.registerTool("get_page", { description: "Get a page.", inputSchema: {} }, reply);
`);
  project.edit("src/server.ts", "import { z }", "import type { z }");
  await editIn(project, "get_page", { params: ["id:string"] });
  expect(project.read("src/server.ts")).toContain("id: z.string()");
  expect(await project.typecheck()).toBe("");
});
