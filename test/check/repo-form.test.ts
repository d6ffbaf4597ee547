import { describe, expect, it } from "vitest";
import { run } from "../../src/commands/run.js";
import { check } from "../../src/index.js";
import { leftOutNotes, openTools } from "../../src/runner/open.js";
import {
  mcpTool,
  SERVER,
  serverOf,
  verdictOf,
  verdictOn,
} from "../support/check.js";
import { makeRepo, ZOD } from "../support/list.js";
import { shop } from "../support/shop.js";

const judge = (...tools) => verdictOf({ [SERVER]: serverOf(...tools) });
const LIAR = mcpTool("delete_pet");
const AI = `import { generateText, tool } from "ai";\n${ZOD}`;
const aiTool = `tool({ description: "Feeds one.", inputSchema: z.object({}), execute: feed })`;

describe("a tool in the repo's form", () => {
  it.each([
    ["get_pet", {}, ""],
    ["delete_pet", {}, "error safety-consistent"],
    ["get pet", {}, "error name-valid"],
    [
      "get_pet",
      { shape: '{ api_key: z.string().describe("It") }' },
      "error no-secret-param",
    ],
    [
      "get_pet",
      { shape: '{ $top: z.string().describe("It") }' },
      "error param-key-valid",
    ],
    [
      "get_pet",
      { shape: '{ by: z.object({ $eq: z.string() }).describe("It") }' },
      "info param-key-valid",
    ],
    [
      "get_pet",
      { shape: '{ all: z.coerce.boolean().describe("It") }' },
      "error no-coerce-boolean",
    ],
    [
      "get_pet",
      { body: 'await fetch(input.url, { method: "DELETE" });' },
      "error read-only-writes",
    ],
    ["get_pet", { shape: "{ id: z.string() }" }, "info param-clear"],
    ["get_pet", { hints: "" }, "info safety-declared"],
    ["get_pet", { description: "" }, "info description-useful"],
    ["get_pet", { body: 'throw new Error("TODO");' }, "info not-implemented"],
    ["get_pet", { hints: "readOnlyHint: isSafe()" }, "info source-unknown"],
    ["list_pets", {}, "info output-bounded"],
  ])("%s with %j: %s", async (name, parts, expected) => {
    expect(await judge(mcpTool(name, parts))).toEqual(
      expected ? [`${expected} ${name}`] : [],
    );
  });

  it("is judged with none of its code run and nothing written, as saved on Windows too", async () => {
    const text = serverOf(
      'require("node:fs").writeFileSync(`${__dirname}/ran`, "");',
      LIAR,
    );
    const [clean, windows] = [
      text,
      `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    ].map((each) => makeRepo({ [SERVER]: each }));
    const before = clean.snapshot();
    const result = await check({ cwd: clean.root });
    expect(result).toMatchObject({
      ok: false,
      findings: [{ file: SERVER, line: 8 }],
    });
    expect(await check({ cwd: windows.root })).toEqual(result);
    expect(clean.snapshot()).toEqual(before);
  });

  it("is not asked for flags where its framework has no place for them", async () => {
    expect(
      await verdictOf({
        "src/a.ts": `${AI}\ngenerateText({ tools: { feed: ${aiTool} } });`,
      }),
    ).toEqual([]);
  });

  it("clashes with a namesake on its own server only", async () => {
    const tool = mcpTool("get_pet");
    expect(
      await judge(tool, mcpTool("get_pet", { description: "Another." })),
    ).toEqual(["error name-unique get_pet"]);
    expect(
      await verdictOf({
        "src/a.ts": serverOf(tool),
        "src/b.ts": serverOf(tool),
      }),
    ).toEqual([]);
  });

  it.each([
    ["const disabled = [feed];", true],
    ["console.error(feed);", true],
    ['console.warn("off", { feed }, feed.description);', true],
    ["console.log(await generateText({ tools: { feed } }));", false],
    ["mount(feed);", false],
  ])("is unregistered after %s: %s", async (use, isUnregistered) => {
    const verdict = await verdictOf({
      "src/a.ts": `${AI}\nconst feed = ${aiTool};\n${use}`,
    });
    expect(
      verdict.some((each) => each.startsWith("error tool-unregistered")),
    ).toBe(isUnregistered);
  });

  it("prints into the protocol only on a stdio server", async () => {
    const tool = mcpTool("get_pet", {
      body: 'console.log("hi"); return look();',
    });
    expect(await judge(tool)).toEqual([]);
    expect(
      await judge('import "@modelcontextprotocol/sdk/server/stdio.js";', tool),
    ).toEqual(["error no-stdout get_pet"]);
  });

  it("is silenced by its own comment, and not by its neighbour's", async () => {
    const comment =
      "// agent-tool-ignore safety-consistent: it only asks for one";
    expect(
      await judge(LIAR, comment, mcpTool("drop_pet"), mcpTool("purge_pet")),
    ).toEqual([
      "error safety-consistent delete_pet",
      "error safety-consistent purge_pet",
    ]);
  });

  it("does not pass in a file that does not parse", async () => {
    expect(await judge(mcpTool("get_pet"), "const = ;")).toContain(
      "error source-unreadable",
    );
  });
});

describe("the config", () => {
  const under = (config, ...tools) =>
    verdictOf({
      [SERVER]: serverOf(...tools),
      "agent-tools.json": { version: 1, ...config },
    });

  it("from before ruleset 2 makes notes of new findings, and says once how to opt in", async () => {
    const tools = [LIAR, mcpTool("drop_pet")];
    const { root } = makeRepo({
      [SERVER]: serverOf(...tools),
      "agent-tools.json": { version: 1 },
    });
    const { ok, findings } = await check({ cwd: root, strict: true });
    expect([ok, findings.length]).toEqual([true, 3]);
    expect(
      findings.filter(({ fix }) => fix.includes('"ruleset": 2')),
    ).toHaveLength(1);
    expect(await under({ ruleset: 2 }, LIAR)).toEqual([
      "error safety-consistent delete_pet",
    ]);
  });

  it.each([
    ["error", "error"],
    ["warning", "warning"],
    ["note", "info"],
    ["off", undefined],
  ])("sets any rule to %s", async (level, severity) => {
    const rules = { "safety-consistent": level, "output-bounded": level };
    expect(
      await under({ ruleset: 2, rules }, LIAR, mcpTool("list_pets")),
    ).toEqual(
      severity
        ? [
            `${severity} output-bounded list_pets`,
            `${severity} safety-consistent delete_pet`,
          ]
        : [],
    );
  });

  it("holds the definitions to a token budget", async () => {
    const tool = mcpTool("get_pet", { description: "word ".repeat(400) });
    expect(await under({ ruleset: 2, tokenBudget: 600 }, tool)).toEqual([]);
    expect(await under({ ruleset: 2, tokenBudget: 500 }, tool)).toEqual([
      "error token-budget",
    ]);
  });
});

describe("a workspace", () => {
  const workspace = (files) =>
    makeRepo({
      "package.json": { workspaces: ["apps/*"] },
      "apps/a/package.json": { name: "a" },
      [`apps/a/${SERVER}`]: serverOf(LIAR),
      ...files,
    });

  it.each([
    [undefined, []],
    ["./index.js", ["error tool-unregistered get_pet"]],
  ])(
    "may import a package's tool by its path, unless exports is %s",
    async (exports, expected) => {
      const files = {
        "apps/a/package.json": { name: "a", exports },
        [`apps/a/${SERVER}`]: `import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
export function mount(server: McpServer) { ${mcpTool("get_pet")} }`,
      };
      expect(await verdictOn(workspace(files))).toEqual(expected);
    },
  );

  it("is judged from its root, with paths from there", async () => {
    expect(await check({ cwd: workspace().root })).toMatchObject({
      ok: false,
      findings: [{ file: `apps/a/${SERVER}` }],
    });
  });

  it.each([
    [
      {
        "agent-tools.json": {
          version: 1,
          ruleset: 2,
          rules: { "safety-consistent": "off" },
        },
      },
      [],
    ],
    [
      { "agent-tools.json": { version: 1 } },
      ["info rules-held-back", "info safety-consistent delete_pet"],
    ],
    [
      { "apps/a/agent-tools.json": { version: 1 } },
      ["info rules-held-back", "info safety-consistent delete_pet"],
    ],
    [{ "apps/a/agent-tools.json": "{" }, ["error source-unreadable"]],
  ])("follows %j", async (files, expected) => {
    expect(await verdictOn(workspace(files))).toEqual(expected);
  });
});

describe("tool-reference", () => {
  const others = [
    mcpTool("get_owner"),
    mcpTool("find_pets", { shape: '{ get_all: z.boolean().describe("It") }' }),
  ];

  it.each([
    [{ description: "Use `get_owners` first." }, true],
    [{ description: "Takes an id from search_pets." }, true],
    [{ description: "See the pet_census tool." }, true],
    [
      { shape: '{ id: z.string().describe("Call find_pet to get one") }' },
      true,
    ],
    [
      {
        body: 'if (!input) throw new Error("No such pet. Try list_pets."); return look();',
      },
      true,
    ],
    [{ description: "Use get_owner first, or find_pets with get_all." }, false],
    [
      {
        description:
          "Sorted by created_at, from user_id, with a read-only tool.",
      },
      false,
    ],
    [
      {
        description:
          "Use the update_mask parameter. See https://zoo.invalid/get_started.",
      },
      false,
    ],
    [{ body: 'console.error("call load_pets failed"); return look();' }, false],
  ])("in %j: %s", async (parts, isFound) => {
    expect(await judge(...others, mcpTool("get_pet", parts))).toEqual(
      isFound ? ["warning tool-reference get_pet"] : [],
    );
  });
});

describe("run and serve", () => {
  const error = {
    message: expect.stringMatching(/own form: get_pet\./),
    hint: expect.stringContaining("audit"),
  };

  it("name the tools that they cannot load, and point to audit", async () => {
    const files = { [SERVER]: serverOf(mcpTool("get_pet")) };
    expect(() => openTools(makeRepo(files).root)).toThrow(
      expect.objectContaining(error),
    );
    const mixed = await shop();
    mixed.write(SERVER, files[SERVER]);
    await expect(
      run({ cwd: mixed.root, name: "get_pet" }, {}),
    ).rejects.toMatchObject(error);
    expect(leftOutNotes(openTools(mixed.root).project)).toEqual([
      error.message,
    ]);
  });
});
