import { beforeAll, describe, expect, it } from "vitest";
import { changesOf, committed } from "../../support/diff.js";
import { makeRepo, MCP, ZOD } from "../../support/list.js";

const SERVER = "src/server.ts";
const UNSHOWN = "changed in code that only running would show";

const FIND = `server.registerTool("zoo_find", {
  description: "Finds animals.",
  inputSchema: {
    name: z.string().describe("Its name"),
    kind: z.enum(Object.keys(Kinds).slice(1)).optional(),
    tag: z.string().refine((tag) => tag.length < MAX).optional(),
  },
  outputSchema: { total: z.number() },
  annotations: { readOnlyHint: true },
}, async ({ name }) => {
  return load(name);
});`;
const FREE = `server.registerTool("zoo_free", {
  description: "Frees an animal.",
  inputSchema: { id: z.string() },
  annotations: { destructiveHint: true },
}, async ({ id }, extra) => {
  requireScope(extra, "keeper");
  await rm(id);
});`;
const HEAD = `${MCP}
import { rm, writeFile } from "node:fs/promises";
import { Kinds } from "zoo-sdk";
import { load, MAX, requireScope } from "./store.js";`;
const STORE = `export const MAX = 10;
export const load = (name) => fetch("https://zoo.example/" + name, { method: "GET" });
export function requireScope({ scopes }, scope) {
  if (!scopes.includes(scope)) throw new Error("Not allowed.");
}`;

function cases(files, table) {
  let repo;
  beforeAll(() => {
    repo = committed(makeRepo(files));
  });
  it.each(Object.entries(table))("%s", (_, [edits, ...lines]) => {
    const all = Array.isArray(edits[0]) ? edits : [edits];
    expect(changesOf(repo, ...all)).toEqual(lines);
  });
}

const added = (annotations, body = "") => [
  SERVER,
  /$/,
  `server.registerTool("zoo_new", { description: "Is new.", annotations: ${annotations} }, () => { ${body} });`,
];

describe("a server's own tools", () =>
  cases(
    { [SERVER]: [HEAD, FIND, FREE].join("\n"), "src/store.ts": STORE },
    {
      "puts the worst first": [
        [
          [SERVER, "Frees an", "Releases an"],
          [SERVER, "name: z.string()", "team: z.string(), name: z.string()"],
          [SERVER, "readOnlyHint", "destructiveHint"],
          ["src/store.ts", "10", "5"],
        ],
        "escalation zoo_find: read-only → destructive",
        'breaking zoo_find: required parameter "team" added',
        'unknown zoo_find: parameter "tag" has a check that changed, and JSON Schema cannot say how',
        'info zoo_free: description changed to "Releases an animal."',
      ],
      "a flag that became more trusting": [
        [
          SERVER,
          "destructiveHint: true",
          "readOnlyHint: true, openWorldHint: false",
        ],
        "escalation zoo_free: destructive → read-only",
        "escalation zoo_free: openWorldHint undeclared → false",
      ],
      "a flag that source no longer shows": [
        [SERVER, "readOnlyHint: true", "readOnlyHint: Kinds.safe"],
        `unknown zoo_find: isReadOnly ${UNSHOWN}`,
      ],
      "an effect in another file": [
        ["src/store.ts", "GET", "DELETE"],
        "escalation zoo_find: now deletes: load → fetch DELETE",
      ],
      "a second way to delete": [
        [
          SERVER,
          "await rm(id);",
          'await rm(id); await fetch(id, { method: "DELETE" });',
        ],
        "escalation zoo_free: deletes in one more place: fetch DELETE",
      ],
      "a POST, which proves little of a tool that already writes": [
        [
          SERVER,
          "await rm(id);",
          'await rm(id); await fetch("/pens/create", { method: "POST" });',
        ],
        "unknown zoo_free: now writes: fetch POST …/create",
      ],
      "a guard removed": [
        [SERVER, 'requireScope(extra, "keeper");', ""],
        'escalation zoo_free: check "requireScope" removed',
      ],
      "a scope changed": [
        [SERVER, '"keeper"', '"visitor"'],
        'escalation zoo_free: check "requireScope" changed',
      ],
      "a new read-only tool": [
        added("{ readOnlyHint: true }"),
        "info zoo_new: new tool, read-only",
      ],
      "a new destructive tool": [
        added("{ destructiveHint: true }"),
        "escalation zoo_new: new tool, destructive",
      ],
      "a new tool with no flags": [
        added("{}"),
        "escalation zoo_new: new tool, not declared read-only or non-destructive",
      ],
      "a new tool whose code denies its flags": [
        added("{ readOnlyHint: true }", 'writeFile("zoo.json", "")'),
        "escalation zoo_new: new tool, read-only, but writes: writeFile",
      ],
      "a tool removed": [[SERVER, FIND, ""], "breaking zoo_find: removed"],
      "a tool renamed": [
        [SERVER, "zoo_find", "zoo_search"],
        "breaking zoo_find: renamed to zoo_search",
      ],
      "a tool that nothing registers": [
        [SERVER, FIND, `function later(server) { ${FIND} }`],
        "breaking zoo_find: no longer registered",
      ],
      "a tool put under a condition": [
        [SERVER, FIND, `if (process.env.FIND) ${FIND}`],
        "unknown zoo_find: only running would now show whether it is offered",
      ],
      "a field that may hide the tool": [
        [
          SERVER,
          '"Finds animals.",',
          '"Finds animals.", canList: () => false,',
        ],
        'unknown zoo_find: field "canList" added; only running would show what that does',
      ],
      "an output field removed": [
        [SERVER, "total: z.number()", "count: z.number()"],
        'breaking zoo_find: output field "total" removed',
        'info zoo_find: output field "count" added',
      ],
      "an enum that only running would show": [
        [SERVER, "slice(1)", "slice(2)"],
        `unknown zoo_find: parameter "kind" ${UNSHOWN} (enum)`,
      ],
      "a check that JSON Schema lacks": [
        [SERVER, "id: z.string()", 'id: z.string().startsWith("z")'],
        'unknown zoo_free: parameter "id" has a check that changed, and JSON Schema cannot say how',
      ],
      "a handler that cannot be followed": [
        [SERVER, /async \(\{ id \}[^]*/, "Kinds.free);"],
        'unknown zoo_free: check "requireScope" is no longer seen',
        "unknown zoo_free: its handler changed, and cannot be followed to its end",
      ],
      "nothing for a reformat, with a BOM and CRLF": [
        [
          [SERVER, /"/g, "'"],
          [SERVER, /\n/g, " // so\r\n\r\n"],
          [SERVER, /^/, "\uFEFF"],
          [
            SERVER,
            "(tag) => tag.length < MAX",
            "function (text) { return (text.length < MAX); }",
          ],
        ],
      ],
      "nothing for a move": [
        [
          [
            SERVER,
            FREE,
            'import { offer } from "./free/index.js"; offer(server);',
          ],
          [
            "src/free/index.ts",
            `${ZOD} import { rm } from "node:fs/promises"; import { requireScope } from "../store.js";
            export function offer(server) { ${FREE} }`,
          ],
        ],
      ],
      "nothing for extracted constants": [
        [
          [SERVER, 'z.string().describe("Its name")', "NAME"],
          [SERVER, "Object.keys(Kinds).slice(1)", "KINDS"],
          [SERVER, "(tag) => tag.length < MAX", "isShort"],
          [SERVER, "{ readOnlyHint: true }", "READS"],
          [SERVER, '"keeper"', "KEEPER"],
          [
            SERVER,
            "server.reg",
            `const NAME = z.string().describe("Its " + "name"), KINDS = Object.keys(Kinds).slice(1);
            const isShort = (tag) => tag.length < MAX, READS = { readOnlyHint: true }, KEEPER = "keeper"; server.reg`,
          ],
        ],
      ],
      "nothing for an extracted function": [
        [
          SERVER,
          /await rm\(id\);\n\}\);/,
          "await drop(id);\n});\nfunction drop(path) { return rm(path); }",
        ],
      ],
      "nothing for a change to a body": [
        [SERVER, "load(name)", "load(name.trim())"],
      ],
    },
  ));

const AGENT = "src/agent.ts";
const LIST =
  "unknown src/agent.ts: the code that offers tools here changed, and only running would show them all";
describe("an agent's tools", () =>
  cases(
    {
      [AGENT]: `import { generateText, tool } from "ai"; ${ZOD} import { remote } from "zoo-sdk";
      const sell = tool({ description: \`Sells to \${process.env.BUYER}.\`, inputSchema: z.object({ id: z.string() }), needsApproval: true, execute() {} });
      const feed = tool({ description: "Feeds.", inputSchema: z.object({}), execute() {} });
      generateText({ model, tools: { sell, ...remote("a"), ...(process.env.FEED ? { feed } : {}) } });`,
    },
    {
      "an approval switched off": [
        [AGENT, "needsApproval: true", "needsApproval: false"],
        'escalation sell: approval "needsApproval" removed',
      ],
      "a key renamed": [
        [AGENT, "{ sell,", "{ trade: sell,"],
        "breaking sell: renamed to trade",
      ],
      "the words around a gap": [
        [AGENT, "Sells to", "Gives to"],
        'info sell: description changed to "Gives to …."',
      ],
      "the code in a gap": [
        [AGENT, "BUYER", "OWNER"],
        `unknown sell: description ${UNSHOWN}`,
      ],
      "a list that only running would show": [
        [AGENT, 'remote("a")', 'remote("b")'],
        LIST,
      ],
      "a condition changed": [
        [AGENT, "FEED", "FOOD"],
        LIST,
        "unknown feed: the code that decides whether it is offered changed",
      ],
      "a condition dropped": [
        [AGENT, "...(process.env.FEED ? { feed } : {})", "feed"],
        "escalation feed: no longer offered only under a condition",
        LIST,
      ],
    },
  ));

it.each([
  ["z.coerce.number()", "z.number()"],
  ["z.iso.datetime({ offset: true })", "z.iso.datetime()"],
  ["z.string().regex(/a/i)", "z.string().regex(/a/)"],
  ["z.string()", "z.cuid()"],
  ['z.record(z.enum(["a", "b"]), z.any())', 'z.record(z.enum(["a"]), z.any())'],
])("does not pass over %s to %s, which have one JSON Schema", (from, to) => {
  const repo = committed(
    makeRepo({
      [SERVER]: `${MCP} server.tool("a", "Does it.", { x: ${from} }, () => {});`,
    }),
  );
  expect(changesOf(repo, [SERVER, from, to])).toEqual([
    'unknown a: parameter "x" has a check that changed, and JSON Schema cannot say how',
  ]);
});

it("notices a tool that one of two agents lost", () => {
  const repo = committed(
    makeRepo({
      [AGENT]: `import { generateText, tool } from "ai"; ${ZOD}
      const feed = tool({ description: "Feeds.", inputSchema: z.object({}), execute() {} });
      generateText({ model, tools: { feed } });
      generateText({ model: other, tools: { feed } });`,
    }),
  );
  expect(changesOf(repo, [AGENT, "{ feed }", "{}"])).toEqual([
    "unknown feed: handed on in fewer places, so an agent or server may have lost it",
  ]);
});

describe("a check in words that say nothing of access", () => {
  const TEST = 'if (!id.startsWith("zoo/")) throw new Error("Elsewhere.");';
  cases(
    {
      [SERVER]: [HEAD, FREE.replace("await rm", `${TEST} await rm`)].join("\n"),
      "src/store.ts": STORE,
    },
    {
      "is unknown once it is gone": [
        [SERVER, TEST, ""],
        expect.stringMatching(
          /^unknown zoo_free: fails in fewer cases.*id\.startsWith/,
        ),
      ],
      "is no change once it is in a function": [
        [
          [SERVER, TEST, "keepInside(id);"],
          [
            SERVER,
            /$/,
            `\nfunction keepInside(path) { ${TEST.replace("id", "path")} }`,
          ],
        ],
      ],
    },
  );
});

describe("a low-level server of one tool", () => {
  const GUARD =
    'if (isLocked() && !extra.isAdmin) throw new Error("Not allowed.");';
  const REFUSAL = "if (!checked.ok) return { isError: true };";
  cases(
    {
      [SERVER]: `import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { rm } from "node:fs/promises";
import { isLocked, resolvePen } from "zoo-sdk";
const server = new Server({ name: "zoo", version: "1" });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [{ name: "zoo_free", description: "Frees an animal.", inputSchema: { type: "object" }, annotations: { destructiveHint: true } }],
}));
server.setRequestHandler(CallToolRequestSchema, async (request, extra) => {
  if (request.params.name !== "zoo_free") throw new Error("No such tool.");
  ${GUARD}
  const checked = resolvePen(request.params.arguments.pen);
  ${REFUSAL}
  await rm(checked.path);
});`,
    },
    {
      "loses a guard": [
        [SERVER, GUARD, ""],
        expect.stringMatching(/^escalation zoo_free: check .* removed/),
      ],
      "has a guard's operands swapped": [
        [
          SERVER,
          "isLocked() && !extra.isAdmin",
          "!extra.isAdmin && isLocked()",
        ],
      ],
      "stops heeding a check's answer": [
        [SERVER, REFUSAL, ""],
        expect.stringMatching(/^unknown zoo_free: fails in fewer cases/),
      ],
      "loses its work": [
        [SERVER, "await rm(checked.path);", ""],
        expect.stringMatching(/^unknown zoo_free: no longer seen to reach rm/),
      ],
    },
  );
});

describe("tools that a loop registers, with a field of their own", () =>
  cases(
    {
      [SERVER]: `${MCP}
const tools = [
  { name: "zoo_find", description: "Finds animals.", inputSchema: {}, meta: { page: 1 } },
  { name: "zoo_count", description: "Counts animals.", inputSchema: {} },
];
for (const tool of tools)
  server.registerTool(tool.name, { description: tool.description, _meta: tool.meta }, () => ({}));`,
    },
    {
      "marks only the tool that changed": [
        [SERVER, "Counts animals", "Counts beasts"],
        'info zoo_count: description changed to "Counts beasts."',
      ],
      "marks the field": [
        [SERVER, "page: 1", "page: 2"],
        expect.stringMatching(/^unknown zoo_find: field .*meta" changed/),
      ],
    },
  ));
