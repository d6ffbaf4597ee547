import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { addedLines, addTo, MCP1 } from "../../support/add.js";
import { makeProject, REPO, STRICTEST } from "../../support/project.js";
import { REFUSED, SHAPES } from "../../support/registries.js";

// One workspace, so that a single compiler run checks every edited fixture.
const workspace = makeProject(
  {},
  { modulesFrom: join(REPO, "test/frameworks") },
);
const allPaths = {};

describe("adds only its own lines", () => {
  it.each(
    Object.entries(SHAPES).map(([title, shape], at) => [
      title,
      shape,
      `p${at}`,
    ]),
  )("%s", async (_title, shape, folder) => {
    const project = { root: workspace.path(folder) };
    const files = {
      ...shape.files,
      "package.json": { type: "module" },
      "tsconfig.json": {
        compilerOptions: { ...STRICTEST, paths: shape.paths },
      },
    };
    for (const [file, text] of Object.entries(files))
      workspace.write(`${folder}/${file}`, text);
    for (const [alias, [target]] of Object.entries(shape.paths ?? {}))
      allPaths[alias] = [`./${join(folder, target)}`];

    if (shape.unflagged) {
      expect(await addTo(project, "rail_get_fare")).toMatchObject({
        status: 1,
        code: shape.unflagged,
      });
      expect(workspace.exists(`${folder}/agent-tools.json`)).toBe(false);
    }
    if (shape.config)
      workspace.write(`${folder}/agent-tools.json`, {
        version: 1,
        ...shape.config,
      });
    const result = await addTo(project, "rail_get_fare", shape.options);
    expect(result.message).toBeUndefined();

    for (const [file, before] of Object.entries(shape.files)) {
      const added = addedLines(before, workspace.read(`${folder}/${file}`)).map(
        (line) => line.trim(),
      );
      expect(
        added.filter((line) => line && !line.startsWith("import ")),
        file,
      ).toEqual(shape.adds[file] ?? []);
    }
    if (shape.shows)
      expect(workspace.read(`${folder}/${Object.keys(shape.adds)[0]}`)).toMatch(
        shape.shows,
      );
    if (shape.notes) expect(result.notes).toMatch(shape.notes);
    if (shape.tool)
      expect(workspace.read(`${folder}/${result.tools[0].file}`)).toMatch(
        shape.tool,
      );

    expect(await addTo(project, "rail_get_fare", shape.options)).toMatchObject({
      changes: [],
    });
    // The choice of registry is remembered, and our own entry is no obstacle.
    const second = await addTo(project, "rail_delete_seat", {
      allowIn: shape.options?.allowIn,
    });
    expect(second).toMatchObject({
      status: 0,
      notes: expect.stringContaining("rail_delete_seat is destructive: "),
    });
    expect(second.paths).toEqual(
      expect.arrayContaining(Object.keys(shape.adds)),
    );
  });

  it("and every result compiles", async () => {
    // Some frameworks' own types do not hold under exactOptionalPropertyTypes.
    workspace.write("tsconfig.json", {
      compilerOptions: {
        ...STRICTEST,
        exactOptionalPropertyTypes: false,
        paths: allPaths,
      },
    });
    expect(await workspace.typecheck()).toBe("");
  });
});

it.each(Object.entries(REFUSED))(
  "refuses %s",
  async (_title, [reason, files]) => {
    const project = makeProject(files);
    const before = project.snapshot();
    const result = await addTo(project, "rail_get_fare", { form: "guarded" });
    expect(result).toMatchObject({
      status: 1,
      message: expect.stringMatching(reason),
    });
    expect(result.message).toMatch(/src\/\w+\.ts:\d+/);
    if (result.code === "no_safe_site")
      expect(result.hint).toContain("import { railGetFareTool } from");
    expect(project.snapshot()).toEqual(before);
  },
);

it.each([{}, { registerIn: "src/chat.ts#none" }])(
  "offers the fullest registry first, given %j",
  async (options) => {
    const project = makeProject({
      "src/chat.ts": `import { generateText } from "ai";
const more = { c, d };
const guest = { a };
const staff = { b, ...more };
generateText({ tools: guest });
generateText({ tools: staff });\n`,
    });
    expect((await addTo(project, "rail_get_fare", options)).hint).toMatch(
      /^Pick one:\n.*#staff"? {2}# 3 tools\n.*#guest"? {2}# 1 tool$/m,
    );
  },
);

it("never pre-approves a destructive tool", async () => {
  const project = makeProject(
    SHAPES["Claude Agent SDK, whose allowedTools is left alone"].files,
  );
  await addTo(project, "rail_get_fare", { allowIn: ["all"] });
  await addTo(project, "rail_delete_seat", { allowIn: ["all"] });
  expect(project.read("src/agent.ts")).toContain(
    'allowedTools: ["mcp__rail__find_train", "mcp__rail__rail_get_fare"] }',
  );
});

it("warns of branches and types keyed by tool name", async () => {
  const project = makeProject({
    "src/chat.ts": `import { generateText } from "ai";\ngenerateText({ tools: { findTrain, bookSeat } });\n`,
    "src/view.tsx": `export const View = ({ type }) =>\n  type === "tool-findTrain" ? <b /> : null;\n`,
    "src/types.ts": `export type Shown = "findTrain" | "bookSeat";\n`,
  });
  const { notes, paths } = await addTo(project, "rail_get_fare", {
    test: false,
  });
  expect(notes).toMatch(
    /src\/types\.ts:1 is a union of tool names[^]*src\/view\.tsx:2 branches/,
  );
  expect(paths).toEqual([
    "src/tools/rail-get-fare.ts",
    "src/chat.ts",
    "agent-tools.json",
  ]);
});

it("names what siblings receive when --context is not in scope", async () => {
  const project = makeProject({
    "src/chat.ts": `import { generateText } from "ai";\nexport const f = (session) => generateText({ tools: { a: make({ session }) } });\n`,
  });
  expect(
    await addTo(project, "rail_get_fare", { context: ["sesion"] }),
  ).toMatchObject({
    status: 2,
    hint: expect.stringContaining("Did you mean session?"),
  });
});

it.each(["ai-sdk", "langchain"])(
  "creates a list for %s, says that no model sees it yet, and finds it again",
  async (framework) => {
    const project = makeProject();
    expect(
      (await addTo(project, "rail_get_fare", { framework })).notes,
    ).toContain("No model sees the tool yet");
    await addTo(project, "rail_get_seat");
    expect(
      project.read("src/tools/index.ts").match(/to\w+\(rail\w+\)/g),
    ).toHaveLength(2);
  },
);

it.each([
  [
    'if (!readOnly) {\n    server.registerTool("b", {}, f);\n  }',
    /\n {2}}\n {2}if \(!readOnly\) {\n {4}registerMcpTool\(server, railDeleteSeatTool/,
  ],
  [
    'if (readOnly) return;\n  server.registerTool("b", {}, f);',
    /"b", {}, f\);\n {2}registerMcpTool\(server, railDeleteSeatTool/,
  ],
])(
  "keeps a tool that writes out of read-only mode: %s",
  async (writers, shows) => {
    const project = makeProject({
      "src/server.ts": `${MCP1}\nexport function add(server: McpServer, readOnly) {\n  server.registerTool("a", {}, f);\n  ${writers}\n}\n`,
    });
    await addTo(project, "rail_get_fare");
    expect((await addTo(project, "rail_delete_seat")).notes).toContain(
      "allows writing",
    );
    expect(project.read("src/server.ts")).toMatch(
      /"a", {}, f\);\n {2}registerMcpTool\(server, railGetFareTool\);\n {2}if/,
    );
    expect(project.read("src/server.ts")).toMatch(shows);
  },
);

it("leaves alone a union that the registry's type only happens to reach", async () => {
  const project = makeProject({
    "src/errors.ts":
      'type Source = "search" | "fetch";\nexport const make = (source: Source) => source;\n',
    "src/chat.ts": `import { generateText } from "ai";
import { make } from "./errors.js";
const tools: Record<string, ReturnType<typeof make>> = { search, fetch };
generateText({ tools });\n`,
  });
  expect((await addTo(project, "rail_get_fare")).paths).toEqual(
    expect.not.arrayContaining(["src/errors.ts"]),
  );
});

it("warns of a test whose fake server has no registerTool", async () => {
  const project = makeProject({
    "src/tools.ts": `${MCP1}\nexport function add(server: McpServer) {\n  server.tool("a", f);\n}\n`,
    "test/tools.test.ts":
      'import { add } from "../src/tools.js";\nadd({ tool: () => {} });\n',
  });
  expect((await addTo(project, "rail_get_fare")).notes).toContain(
    "test/tools.test.ts:2 fakes the server",
  );
});
