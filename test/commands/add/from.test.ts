import { beforeAll, describe, expect, it } from "vitest";
import { addTo, MCP1 } from "../../support/add.js";
import { HELP_DESK } from "../../support/help-desk.js";
import { makeProject, node, REPO, STRICTEST } from "../../support/project.js";

const APP = {
  // Enums cannot be erased.
  "tsconfig.json": {
    compilerOptions: { ...STRICTEST, erasableSyntaxOnly: false },
  },
  "src/server.ts": `${MCP1}

export const server = new McpServer({ name: "desk", version: "1.0.0" });
`,
};
const CLIENT = `
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { server } from "./src/server.js";

const client = new Client({ name: "test", version: "1" });
const [near, far] = InMemoryTransport.createLinkedPair();
await Promise.all([server.connect(far), client.connect(near)]);
const { tools } = await client.listTools();
const results = {};
for (const [key, [name, input]] of Object.entries(JSON.parse(process.argv[2])))
  results[key] = await client.callTool({ name, arguments: input });
console.log(JSON.stringify({ tools, results }));
`;

function deskWith(files) {
  return makeProject(
    { ...APP, ...files },
    { dependencies: { "@modelcontextprotocol/sdk": "^1.32.0" } },
  );
}

function addFrom(project, from, options = {}) {
  return addTo(project, options.name, {
    description: undefined,
    form: "guarded",
    from,
    ...options,
  });
}

describe("a help desk's functions, called by an MCP client", () => {
  const SECOND = "1970-01-01T00:00:01Z";
  const CALLS = {
    page: ["search_tickets", { query: "Printer", limit: 1 }],
    found: ["get_ticket", { id: 3 }],
    absent: ["get_ticket", { id: 9 }],
    created: [
      "create_ticket",
      {
        requester: { email: "a@example.com" },
        subject: "Jam",
        priority: "high",
        due: SECOND,
        reminders: [{ at: SECOND }],
      },
    ],
    badEnum: [
      "create_ticket",
      {
        requester: { email: "a" },
        subject: "",
        priority: "Low",
        reminders: [],
      },
    ],
    counted: ["count_tickets", { since: SECOND }],
    assigned: [
      "assign_ticket",
      { id: "t1", to: { kind: "team", id: 4 }, notes: ["a", "b"] },
    ],
    unassigned: ["assign_ticket", { id: "t1", to: { kind: "team", id: 4 } }],
    dropped: ["get_rid_of_oldest", {}],
    subjects: ["list_subjects", {}],
  };
  const added = {};
  let project, offered, results;
  const textOf = (key) => results[key].content[0].text;

  beforeAll(async () => {
    project = deskWith({ ...HELP_DESK, "client.mjs": CLIENT });
    for (const name of [
      "searchTickets",
      "getTicket",
      "createTicket",
      "countTickets",
      "assignTicket",
      "getRidOfOldest",
      "default",
    ]) {
      added[name] = await addFrom(project, `src/tickets.ts#${name}`, {
        ...(name === "default" && { env: ["DESK_API_KEY"] }),
      });
      if (added[name].status !== 0) throw new Error(added[name].message);
    }
    const { stdout, stderr } = await node(
      ["--import=tsx", project.path("client.mjs"), JSON.stringify(CALLS)],
      { cwd: REPO, env: { DESK_API_KEY: "abc" } },
    );
    if (!stdout) throw new Error(stderr);
    const seen = JSON.parse(stdout);
    offered = Object.fromEntries(seen.tools.map((tool) => [tool.name, tool]));
    results = seen.results;
  });

  it("compile under the strictest options, and their tests pass", async () => {
    expect(await project.typecheck()).toBe("");
    expect(await project.vitest()).toMatchObject({
      success: true,
      numTotalTestSuites: 14,
    });
  });

  it("are described by their doc comments, with their defaults", () => {
    expect(offered.search_tickets).toMatchObject({
      description:
        'Find tickets by the words in their subject. It\'s "exact": `*` is no wildcard.',
      inputSchema: {
        required: ["query"],
        properties: {
          query: { type: "string", description: "Words to look for" },
          status: { enum: ["open", "closed"], default: "open" },
        },
      },
    });
    expect(offered.count_tickets.inputSchema.properties).toMatchObject({
      days: { type: "number", default: 7, description: "How far back to look" },
      since: { type: "string", format: "date-time" },
    });
  });

  it("take a lone object's fields, a parent's first, less what JSON cannot carry", () => {
    const { properties, required } = offered.create_ticket.inputSchema;
    expect(Object.keys(properties).join()).toBe(
      "requester,subject,priority,level,fields,due,reminders",
    );
    expect(required.join()).toBe("requester,subject,priority,reminders");
    expect(properties.level.description).toBe("0 = First, 1 = Second");
    expect(added.createTicket.notes).toContain("ticket.onSaved is () => void");
    expect(results.badEnum.isError).toBe(true);
  });

  it("get dates, signals, defaults and rest parameters as they are typed", () => {
    expect(results.created.structuredContent.times).toEqual([1000, 1000]);
    expect(textOf("counted")).toBe("7 1000 false");
    expect(textOf("assigned")).toBe("t1,team,low,a,b");
  });

  it("get the app's object and a secret, which the model is not asked for", () => {
    expect(Object.keys(offered.get_ticket.inputSchema.properties)).toEqual([
      "id",
    ]);
    expect(results.found.structuredContent).toMatchObject({
      subject: "Printer 3",
      createdAt: "1970-01-01T00:00:00.000Z",
    });
    expect(Object.keys(offered.list_subjects.inputSchema.properties)).toEqual([
      "limit",
    ]);
    expect(added.getTicket.notes).toContain("`export default { store }`");
    expect(results.subjects.isError).toBeFalsy();
    expect(textOf("subjects")).not.toContain("undefined");
  });

  it("give a whole list in pages", () => {
    expect(results.page.structuredContent).toMatchObject({
      items: [{ id: 1 }],
      has_more: true,
      total: 2,
    });
  });

  it("say that a read found nothing, and guess nothing of a write", () => {
    expect(results.absent.isError).toBe(true);
    expect(textOf("absent")).toContain("Nothing was found");
    expect(results.unassigned.isError).toBeFalsy();
  });

  it("are destructive if their code deletes, whatever the name says", () => {
    expect(added.getRidOfOldest.notes).toMatch(
      /destructive, since getRidOfOldest deletes, at src\/store.ts:\d+/,
    );
    expect(offered.get_rid_of_oldest.annotations).toMatchObject({
      readOnlyHint: false,
      destructiveHint: true,
    });
    expect(textOf("dropped")).toContain("approv");
  });
});

describe("what it refuses, with nothing written", () => {
  const FUNCTIONS = `import type { Gone } from "not-installed";
interface Tree { kids: Tree[] }
export function saveFile(file: { parts: { bytes: Uint8Array }[]; name: string }) {}
export function getSizes(): { bySize: Map<string, number> } { return { bySize: new Map() }; }
export function getBig(id: bigint) {}
export function saveTree(tree: Tree) {}
export function getGone(gone: Gone) {}
export function getLoose(id: any) {}
export function getUser(db: { query(sql: string): string }, id: string) {}
export function ping() {}
export function getName(id: number) { return ""; }
declare enum Kind { A, B }
export function getKind(kind: Kind) {}
function getHidden() {}
`;
  let project, before;
  beforeAll(() => {
    project = deskWith({ "src/app.ts": FUNCTIONS, "notes.md": "" });
    before = project.snapshot();
  });

  it.each([
    ["#saveFile", "unsupported_type", "file.parts[].bytes is Uint8Array"],
    ["#getSizes", "unsupported_type", "result.bySize is Map<string, number>"],
    ["#getKind", "unsupported_type", "values its declaration does not show"],
    ["#getBig", "unsupported_type", "id is bigint"],
    [
      "#saveTree",
      "unsupported_type",
      "tree.kids[] is Tree: it contains itself",
    ],
    ["#getGone", "unresolved_type", "install the project's packages"],
    ["#getLoose", "unsupported_type", "--param id:string"],
    ["#getUser", "invalid_context", "no db is in scope"],
    ["#ping", "missing_name", "add app_ping --from"],
    ["#getHidden", "unknown_function", "Export the one you mean"],
    ["#getSize", "unknown_function", "--from src/app.ts#getSizes"],
    ["", "unknown_function", "exports 10 functions"],
    [
      "#getName",
      "does_not_compile",
      "'string' is not assignable",
      { params: ["id:string"] },
    ],
    [
      "#getName",
      "invalid_param",
      'no parameter "key"',
      { params: ["key:string"] },
    ],
    [
      "#getName",
      "unsupported_flag",
      "only a whole list",
      { pagination: "offset" },
    ],
  ])("src/app.ts%s: %s", async (name, code, words, options) => {
    const got = await addFrom(project, `src/app.ts${name}`, {
      description: "Does one thing.",
      ...options,
    });
    expect(`${got.code} ${got.message} ${got.hint}`).toContain(words);
    expect(got.code).toBe(code);
    expect(project.snapshot()).toEqual(before);
  });

  it("a file that is not code", async () => {
    expect((await addFrom(project, "notes.md#get")).message).toContain(
      "not TypeScript or JavaScript",
    );
  });

  it("import of code, naming the command that was meant", async () => {
    const { stderr, status } = await project.cli("import", "src/app.ts");
    expect(stderr).toContain("add --from src/app.ts");
    expect(status).toBe(2);
  });
});

it("reads a file with a BOM and CRLF as a clean one, in the packed CLI", async () => {
  const clean =
    "/**\n * Get a café's\n * name.\n * @param id Its id\n */\nexport const getCafe = (id: string) => id;\n";
  const written = [];
  for (const text of [clean, `\uFEFF${clean.replaceAll("\n", "\r\n")}`]) {
    const project = deskWith({ "src/cafes.ts": text });
    const { tools } = await project.json("add", "--from", "src/cafes.ts");
    written.push(project.read(tools[0].file).replaceAll("\r", ""));
  }
  expect(written[0]).toContain("Get a café's name.");
  expect(written[1]).toBe(written[0]);
});

describe("in the repo's form", () => {
  const files = {
    "src/server.ts": `${MCP1}
import { z } from "zod";

const validateSlug = (slug: string) => slug.trim();
const GetPageArgs = z.object({ slug: z.string() });
export const server = new McpServer({ name: "desk", version: "1.0.0" });

server.registerTool(
  "get_page",
  { description: "Get a page.", inputSchema: { slug: z.string() } },
  async (args: z.infer<typeof GetPageArgs>) => {
    const text = validateSlug(args.slug);
    return { content: [{ type: "text" as const, text }] };
  },
);
`,
    "src/rows.ts": `type Rows = { id: number }[] & { describe(): string };
/** Get some rows. */
export declare function getRows(table: string): Promise<Rows>;
/** Get a cell. */
export declare function getCell(at: any): string;
`,
  };

  it("types its input anew where the sibling's type has a schema of its own, and sends a driver's rows", async () => {
    const project = deskWith(files);
    const { message, notes } = await addFrom(project, "src/rows.ts#getRows", {
      form: "repo",
    });
    expect(message).toBeUndefined();
    expect(notes).toContain(
      "get_page calls validateSlug (src/server.ts:12), and this tool does not.",
    );
    expect(project.read("src/server.ts")).not.toContain("GetRowsArgs");
    expect(await project.typecheck()).toBe("");
  });

  it.each([
    ["a factory makes", 'makeHandler("page")', "calls makeHandler"],
    ["is a stub", '() => {\n  throw new Error("Later.");\n}', "Follows"],
  ])("follows a sibling whose handler %s", async (_, handler, note) => {
    const project = deskWith({
      ...files,
      "src/server.ts": `${APP["src/server.ts"]}
const makeHandler = (text: string) => () => ({ content: [{ type: "text" as const, text }] });
server.registerTool("get_page", { description: "Get a page." }, ${handler});
server.registerTool("list_pages", { description: "List them." }, makeHandler("all"));
`,
    });
    const { notes } = await addFrom(project, "src/rows.ts#getRows", {
      form: "repo",
      like: "get_page",
    });
    expect(notes).toContain(note);
    expect(project.read("src/server.ts")).toContain("await getRows(table)");
    expect(await project.typecheck()).toBe("");
  });

  it("sends a result that is too large for a schema", async () => {
    const fields = Array.from({ length: 700 }, (_, at) => `f${at}: string`);
    const project = deskWith({
      ...files,
      "src/wide.ts": `/** Get it. */\nexport declare function getWide(): { ${fields.join("; ")} };\n`,
    });
    expect(
      (await addFrom(project, "src/wide.ts", { form: "repo" })).notes,
    ).toContain("too large for an output schema");
  });

  it("takes the fields of an untyped object from --param", async () => {
    const project = deskWith(files);
    await addFrom(project, "src/rows.ts#getCell", {
      form: "repo",
      params: ["at.row:integer"],
    });
    const [tool] = (await project.json("list", "get_cell")).tools;
    expect(Object.keys(tool.inputSchema.properties)).toEqual(["row"]);
    expect(project.read("src/server.ts")).toContain("getCell(args)");
  });
});
