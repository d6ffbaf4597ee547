import { describe, expect, it } from "vitest";
import { list } from "../../../src/commands/list.js";
import {
  kindsOf,
  makeServer,
  registration,
  toolsOf,
} from "../../support/effects.js";
import { makeRepo } from "../../support/list.js";

const STORE = `import fs from "node:fs";
export const read = (id) => fs.readFileSync(id);
export const wipe = (id) => fs.rmSync(id);
export class Store {
  look(id) { return read(id); }
  clear(id) { return wipe(id); }
}`;
const IMPORT = `import { read, Store, wipe } from "./store.js";`;
const SCHEMA = `{ type: "object", properties: { id: { type: "string" } } }`;
const listed = (dispatch) => `
  import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
  const NAMES = { a: "zoo_a", b: "zoo_b" };
  server.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [
    { name: NAMES.a, description: "Does it.", inputSchema: ${SCHEMA} },
    { name: NAMES.b, description: "Does it.", inputSchema: ${SCHEMA} },
  ] }));
  server.server.setRequestHandler(CallToolRequestSchema, async (request) => {
    const { name, arguments: args } = request.params;
    ${dispatch}
  });`;
const pair = (a, b) => registration("zoo_a", a) + registration("zoo_b", b);

it.each(
  Object.entries({
    "imported functions": pair("read", "wipe"),
    "an instance's methods": `const store = new Store(); ${pair("({ id }) => store.look(id)", "({ id }) => store.clear(id)")}`,
    "a parameter's declared type": `export function offer(store: Store) { ${pair("({ id }) => store.look(id)", "({ id }) => store.clear(id)")} }`,
    "the project's wrapper": `const safely = (work) => async (...args) => { try { return await work(...args); } catch {} };
      ${pair("safely(read)", "safely(wipe)")}`,
    "a package's wrapper": `import { traced } from "zoo-sdk"; ${pair("traced(read)", "traced(wipe)")}`,
    "a helper that branches on its argument": `function act(how, id) { if (how === "look") return read(id); wipe(id); }
      ${pair('({ id }) => act("look", id)', '({ id }) => act("clear", id)')}`,
    "a helper that branches on the schema's enum": `const act = (args) => { switch (args.how) { case "clear": return wipe(""); default: return read(""); } };
      server.tool("zoo_a", "Does it.", { how: z.enum(["look"]) }, act);
      server.tool("zoo_b", "Does it.", { how: z.enum(["look", "clear"]) }, act);`,
    "a base class": `abstract class Base {
        description = "Does it."; store = new Store();
        attach() { server.registerTool(this.name, { description: this.description, inputSchema: {} }, (args) => this.work(args)); }
      }
      class A extends Base { name = "zoo_a"; work({ id }) { return this.store.look(id); } }
      class B extends Base { name = "zoo_b"; work({ id }) { return this.store.clear(id); } }
      for (const each of [new A(), new B()]) each.attach();`,
    "a class for each handler": `class A { runTool(id) { read(id); } } class B { runTool(id) { wipe(id); } }
      const TOOLS = [{ name: "zoo_a", description: "Does it.", schema: z.object({}), handler: A }, { name: "zoo_b", description: "Does it.", schema: z.object({}), handler: B }];
      export const offer = (start) => TOOLS.forEach((each) =>
        server.registerTool(each.name, { description: each.description, inputSchema: each.schema }, (args) => start(new each.handler(), args)));`,
    "a switch": listed(
      `switch (name) { case "zoo_a": return read(args.id); case NAMES.b: return wipe(args.id); }`,
    ),
    "a branch that two tools share": listed(
      `switch (name) { case "zoo_a": case "zoo_b": return name === "zoo_a" ? read(args.id) : wipe(args.id); }`,
    ),
    "an if chain": listed(
      `if (name === "zoo_a") return read(args.id); else if (name === "zoo_b") return wipe(args.id);`,
    ),
    "a handler map": listed(
      `return { zoo_a: read, [NAMES.b]: wipe }[name](args.id);`,
    ),
  }),
)("keeps two tools' effects apart through %s", (_, code) => {
  const { zoo_a, zoo_b } = toolsOf(IMPORT + code, { "src/store.ts": STORE });
  expect(zoo_a).toMatchObject({ effects: [], effectsGap: null });
  expect(zoo_b.effects).toMatchObject([
    { kind: "deletes", file: "src/store.ts", line: 3 },
  ]);
});

it("gives paths from the root, with a BOM and CRLF too", () => {
  const { root } = makeRepo({
    "apps/zoo/package.json": { name: "app" },
    "apps/zoo/store.ts": `\uFEFF${STORE.replaceAll("\n", "\r\n")}`,
    "apps/zoo/agent.ts": `import { tool } from "ai"; import { z } from "zod"; ${IMPORT}
      export const tidy = tool({ description: "Does it.", inputSchema: z.object({}), execute: () => new Store().clear("a") });`,
  });
  expect(list({ cwd: root, effects: true }).tools[0].effects).toEqual([
    {
      kind: "deletes",
      file: "apps/zoo/store.ts",
      line: 3,
      via: ["clear", "wipe", "fs.rmSync"],
    },
  ]);
});

describe("a walk", () => {
  const FS = `import fs from "node:fs";`;
  const chain = (count, body) =>
    Array.from(
      { length: count },
      (_, at) => `function f${at}(x) { ${body(at)} }`,
    ).join("\n");

  it("finds an effect from every way into a cycle", () => {
    const tools =
      toolsOf(`${FS} ${chain(30, (at) => `f${(at + 1) % 30}(x); f${(at + 7) % 30}(x); ${at === 3 ? "fs.rmSync(x);" : ""}`)}
      ${pair("f0", "f20")}`);
    expect(Object.values(tools).map(kindsOf)).toEqual(["deletes", "deletes"]);
  });

  it("reaches the end of a chain of 2,000 calls", () => {
    const { zoo_a } =
      toolsOf(`${FS} ${chain(2000, (at) => `return f${at + 1}(x);`)}
      function f2000(x) { fs.rmSync(x); } ${registration("zoo_a", "({ id }) => f0(id)")}`);
    expect(zoo_a.effects[0].via).toHaveLength(2002);
    expect(zoo_a.effectsGap).toBeNull();
  });

  it("says that it was cut short where calls double at each step, and spares the next tool", () => {
    const { zoo_a, zoo_b } =
      toolsOf(`${FS} ${chain(40, (at) => `fetch("", x); f${at + 1}({ ...x }); f${at + 1}({ ...x });`)}
      ${pair("() => f0({})", '() => f38({ method: "PUT" })')}`);
    expect(zoo_a.effectsGap).toBe("cut-short");
    expect([kindsOf(zoo_b), zoo_b.effectsGap]).toEqual(["writes", null]);
  });

  it.each(
    Object.entries({
      "is missing": undefined,
      "does not parse": "export function work() { const = ; }",
      "nests too deeply": `export const work = (x) => x${".next()".repeat(3000)};`,
    }),
  )("says that it was cut short at a file that %s", (_, text) => {
    const code = `import { work } from "./work.js"; ${registration("zoo_a", "() => work().end()")}`;
    expect(toolsOf(code, { "src/work.ts": text }).zoo_a.effectsGap).toBe(
      "cut-short",
    );
  });

  it.each([
    [
      "a package",
      `import { work } from "zoo-sdk"; ${registration("zoo_a", "work")}`,
    ],
    [
      "a caller",
      `export const offer = (work) => { ${registration("zoo_a", "(args) => { return work(args); }")} };`,
    ],
    ["a dispatcher", listed("return globalThis.plugins.get(name)(args);")],
  ])("says that the handler was not found where %s has it", (_, code) => {
    expect(toolsOf(code).zoo_a).toMatchObject({
      effects: [],
      effectsGap: "handler-not-found",
    });
  });
});

it("is shown by list <name> and list --json", async () => {
  const repo = makeServer(IMPORT + pair("read", "({ id }) => wipe(id)"), {
    "src/store.ts": STORE,
  });
  const [a, b, { tools }] = await Promise.all([
    repo.cli("list", "zoo_a"),
    repo.cli("list", "zoo_b"),
    repo.json("list"),
  ]);
  expect(a.stdout).toContain(
    "Effects\n  (None found, which is no proof of none.)",
  );
  expect(b.stdout).toContain(
    "Effects\n  deletes at src/store.ts:3\n      wipe → fs.rmSync\n",
  );
  expect(tools.map(kindsOf)).toEqual(["", "deletes"]);
});
