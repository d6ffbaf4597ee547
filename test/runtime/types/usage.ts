// Compiled, never run. Each @ts-expect-error is an assertion.
import { McpServer as McpServer1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { z } from "zod";
import {
  content,
  defineTool,
  type Middleware,
  notImplemented,
  type ToolCall,
} from "../../../references/index.js";
import { markdown } from "../../../references/markdown.js";
import { registerMcpTool as register1 } from "../../../references/mcp.v1.js";
import { registerMcpTool as register2 } from "../../../references/mcp.v2.js";
import {
  offsetPage,
  offsetPageSchema,
  offsetPaging,
} from "../../../references/paging.js";
import { createRegistry } from "../../../references/registry.js";

const base = {
  name: "note_get",
  description: "Get a note.",
  inputSchema: z.object({ id: z.string(), limit: z.int().default(20) }),
};

const free = defineTool({
  ...base,
  call(input) {
    throw notImplemented(input);
  },
});
const needsDb = defineTool({
  ...base,
  call: (_input, { context }: ToolCall<{ db: string }>) => context.db,
});
const needsUser = defineTool({
  ...base,
  call: (_input, { context }: ToolCall<{ user: number }>) => context.user,
});

// Context: run and with.
void free.run({});
void needsDb.run({}, { context: { db: "" } });
void needsDb.with({ context: () => ({ db: "" }) }).run({});
// @ts-expect-error no options
void needsDb.run({});
// @ts-expect-error no context
void needsDb.run({}, { callId: "1" });
// @ts-expect-error the wrong context
void needsDb.run({}, { context: { db: 1 } });
// @ts-expect-error a copy without a context still needs one
void needsDb.with({ timeoutMs: 1 }).run({});

// Context: adapters.
const server1 = new McpServer1({ name: "a", version: "1" });
const server2 = new McpServer2({ name: "a", version: "1" });
register1(server1, free);
register2(server2, free, { approval: "host" });
register1(server1, needsDb, { context: (r) => ({ db: String(r.requestId) }) });
register2(server2, needsDb, { context: async () => ({ db: "" }) });
// @ts-expect-error no context
register1(server1, needsDb);
// @ts-expect-error no context
register2(server2, needsDb, { approval: "host" });
// @ts-expect-error the wrong context
register1(server1, needsDb, { context: () => ({}) });

// Context: the registry needs what all of its tools need.
createRegistry([]);
createRegistry([free, needsDb.with({ context: { db: "" } })]);
createRegistry([free, needsDb, needsUser], { context: { db: "", user: 1 } });
// @ts-expect-error no context
createRegistry([free, needsDb]);
// @ts-expect-error half of the context
createRegistry([needsDb, needsUser], { context: { db: "" } });

// Middleware: it may need more of the context than the tool does.
const audit: Middleware = (_call, next) => next();
const auth: Middleware<{ user: number }> = ({ context }, next) =>
  context.user ? next() : { ok: true, data: "Sign in." };
free.run({}, { use: [audit] });
free.run({}, { use: [audit, auth], context: { user: 1 } });
needsDb.run({}, { use: [auth], context: () => ({ db: "", user: 1 }) });
needsDb.run(
  {},
  {
    context: { db: "" },
    use: [({ context }, next) => (context.db.trim(), next())],
  },
);
createRegistry([free], { use: [audit] });
createRegistry([free, needsDb], { use: [auth], context: { db: "", user: 1 } });
// @ts-expect-error the middleware's context is missing
free.run({}, { use: [auth] });
// @ts-expect-error the middleware's half of the context is missing
createRegistry([needsDb], { use: [auth], context: { db: "" } });
// @ts-expect-error it returns no result
free.run({}, { use: [() => "saved"] });

// Input and env.
defineTool({
  ...base,
  env: ["KEY", "URL?"],
  call(input, { env }) {
    const given: [number, string, string | undefined] = [
      input.limit,
      env.KEY,
      env.URL,
    ];
    // @ts-expect-error not declared
    return [given, env.OTHER];
  },
});
defineTool({
  ...base,
  env: ["KEY"],
  call: (_input, call: ToolCall<{ db: string }, "KEY">) =>
    call.env.KEY + call.context.db,
});

// Examples and results.
const outputSchema = z.object({ size: z.number() });
const typed = defineTool({
  ...base,
  outputSchema,
  examples: [
    { input: { id: "1" }, output: { size: 1 } },
    // @ts-expect-error the wrong input
    { input: { id: 1 } },
    // @ts-expect-error the wrong output
    { input: { id: "1" }, output: { size: "1" } },
  ],
  call: async () => ({ size: 1 }),
});
void typed.run({}).then((result): number => (result.ok ? result.data.size : 0));
// @ts-expect-error the wrong result
defineTool({ ...base, outputSchema, call: () => ({ size: "1" }) });
defineTool({ ...base, call: () => content([{ type: "text", text: "" }]) });
defineTool({
  ...base,
  inputSchema: z.object({ offset: z.int(), limit: z.int() }),
  outputSchema: offsetPageSchema(outputSchema),
  paging: offsetPaging,
  format: markdown,
  call: (input) => offsetPage(input, [{ size: 1 }]),
});
