import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import * as client2 from "@modelcontextprotocol/client";
import * as stdio2 from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import * as stdio1 from "@modelcontextprotocol/sdk/client/stdio.js";
import * as http1 from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { addTo, MCP1, MCP2, SERVER } from "../../support/add.js";
import { makeProject, REPO, STRICTEST } from "../../support/project.js";
import { open } from "../../support/shop.js";

const INFO = { name: "desk", version: "1" };
const NAME = "desk_delete_ticket";
const TOOL = "src/tools/desk-delete-ticket.ts";

const highLevel = (imports) => `${imports}

export function createServer() {
  const server = new McpServer({ name: "desk", version: "1" });
  server.registerTool("desk_ping", {}, () => ({ content: [] }));
  return server;
}
`;
const lowLevel = (imports, list, call, parameters) => `${imports}

export function createServer() {
  const server = new Server({ name: "desk", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(${list}, () => ({
    tools: [{ name: "desk_ping", inputSchema: { type: "object" as const } }],
  }));
  server.setRequestHandler(${call}, async ${parameters} => {
    switch (request.params.name) {
      case "desk_ping":
        return { content: [] };
    }
    throw new Error("No such tool.");
  });
  return server;
}
`;
const LOW_LEVEL_1 = lowLevel(
  `import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";`,
  "ListToolsRequestSchema",
  "CallToolRequestSchema",
  "(request)",
);

const SDK_1 = {
  stdioServer: "@modelcontextprotocol/sdk/server/stdio.js",
  Stdio: stdio1.StdioClientTransport,
  Http: http1.StreamableHTTPClientTransport,
  Client: Client1,
  form: ElicitRequestSchema,
};
const SDK_2 = {
  stdioServer: "@modelcontextprotocol/server/stdio",
  Stdio: stdio2.StdioClientTransport,
  Http: client2.StreamableHTTPClientTransport,
  Client: client2.Client,
  form: "elicitation/create",
};

describe.each([
  ["SDK 1", SDK_1, highLevel(MCP1)],
  ["SDK 1, low-level", SDK_1, LOW_LEVEL_1],
  ["SDK 2", SDK_2, highLevel(MCP2)],
  [
    "SDK 2, low-level",
    SDK_2,
    lowLevel(
      `import { Server } from "@modelcontextprotocol/server";`,
      '"tools/list"',
      '"tools/call"',
      "request",
    ),
  ],
])("as generated for %s", (_title, sdk, server) => {
  let project;

  beforeAll(async () => {
    project = makeProject({
      "src/server.ts": server,
      "main.mjs": `import { StdioServerTransport } from "${sdk.stdioServer}";
        import { createServer } from "./src/server.ts";
        await createServer().connect(new StdioServerTransport());`,
    });
    expect(await project.json("add", NAME, "--yes")).toMatchObject({
      ok: true,
    });
    project.edit(TOOL, /^/, 'import { appendFileSync } from "node:fs";\n');
    project.edit(TOOL, ", notImplemented", "");
    project.edit(
      TOOL,
      /throw notImplemented.*/,
      `appendFileSync(${JSON.stringify(project.path("runs"))}, "x"); return input;`,
    );
  });

  const TRANSPORTS = {
    stdio: () =>
      new sdk.Stdio({
        command: process.execPath,
        args: ["--import", "tsx", "main.mjs"],
        cwd: project.root,
      }),
    async HTTP() {
      const made = (await import(project.path("src/server.ts"))).createServer();
      const transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: () => "one",
      });
      await made.connect(transport);
      const listener = createServer((...pair) =>
        transport.handleRequest(...pair),
      ).listen(0, "127.0.0.1");
      await once(listener, "listening");
      onTestFinished(() => void listener.close().closeAllConnections());
      return new sdk.Http(
        new URL(`http://127.0.0.1:${listener.address().port}`),
      );
    },
  };

  it.each(Object.keys(TRANSPORTS))(
    "a delete runs only after a yes, over %s",
    async (transport) => {
      async function connect(onForm) {
        const client = new sdk.Client(INFO, {
          capabilities: onForm ? { elicitation: {} } : {},
        });
        if (onForm) client.setRequestHandler(sdk.form, onForm);
        await client.connect(await TRANSPORTS[transport]());
        onTestFinished(() => client.close());
        return async () => {
          project.write("runs", "");
          const { isError = false, content } = await client.callTool({
            name: NAME,
            arguments: {},
          });
          return [project.read("runs").length, isError, content[0].text];
        };
      }
      let answer;
      const [asked, unasked] = await Promise.all([
        connect(() => answer),
        connect(),
      ]);

      answer = { action: "accept", content: { approved: true } };
      expect(await asked()).toEqual([1, false, "{}"]);
      for (answer of [{ action: "decline" }, { action: "accept", content: {} }])
        expect(await asked()).toEqual([
          0,
          true,
          expect.stringContaining("was not approved"),
        ]);
      expect(await unasked()).toEqual([
        0,
        true,
        expect.stringContaining('{ approval: "ask-or-host" }'),
      ]);
    },
  );
});

it("gives a low-level handler the parameter that it asks through, and remove takes it back", async () => {
  const apart = LOW_LEVEL_1.replace(
    /async \(request\) => (\{[^]*?\n {2}\})\)/,
    "handle)",
  ).replace(
    /$/,
    `\nasync function handle(request: { params: { name: string; arguments?: object | undefined } }) ${/async \(request\) => (\{[^]*?\n {2}\})\)/.exec(LOW_LEVEL_1)[1]}\n`,
  );
  const workspace = makeProject();
  for (const [folder, server, entry] of [
    [
      "inline",
      LOW_LEVEL_1,
      /async \(request, extra\) =>[^]*\{\s*server,\s*extra,?\s*\}/,
    ],
    ["apart", apart, /, extra\?: object\) \{[^]*\{\s*extra,?\s*\}/],
  ]) {
    const project = open({ "src/server.ts": server });
    await project.add({ name: NAME });
    expect(project.read("src/server.ts")).toMatch(entry);
    fs.cpSync(project.path("src"), workspace.path(folder), { recursive: true });
    expect(await project.json("remove", NAME, "--force")).toMatchObject({
      ok: true,
    });
    expect(project.read("src/server.ts")).toBe(server);
  }
  expect(await workspace.typecheck()).toBe("");
});

describe("--approval", () => {
  it.each([
    [
      undefined,
      "deskDeleteTicketTool);",
      /refused where the client cannot ask/,
      [],
    ],
    [
      "ask-or-host",
      '{ approval: "ask-or-host" });',
      /Where the client cannot ask, it runs/,
      ["info"],
    ],
    ["host", '{ approval: "host" });', /nobody is asked/, ["info"]],
  ])(
    "%s is written, explained and reported",
    async (approval, entry, note, severities) => {
      const project = open({ "src/server.ts": SERVER });
      expect((await addTo(project, NAME, { approval })).notes).toMatch(note);
      expect(project.read("src/server.ts")).toContain(entry);
      const { findings } = await project.check();
      expect(
        findings
          .filter(({ rule }) => rule === "approval-trusted")
          .map(({ severity }) => severity),
      ).toEqual(severities);

      expect(await addTo(project, NAME, { approval })).toMatchObject({
        status: 0,
        changes: [],
      });
      expect(
        await addTo(project, NAME, { approval: approval ? "ask" : "host" }),
      ).toMatchObject({
        status: 1,
        message: expect.stringContaining("another approval, at src/server.ts:"),
      });
    },
  );

  it.each([
    ["a tool that reads", "desk_get_ticket", {}, /only to a destructive tool/],
    [
      "a framework that asks by itself",
      NAME,
      { framework: "ai-sdk" },
      /does not apply/,
    ],
  ])("is an error for %s", async (_title, name, options, message) => {
    const project = makeProject({ "src/server.ts": SERVER });
    const before = project.snapshot();
    expect(
      await addTo(project, name, { approval: "host", ...options }),
    ).toMatchObject({
      status: 2,
      message: expect.stringMatching(message),
    });
    expect(project.snapshot()).toEqual(before);
  });
});

describe("with the Claude Agent SDK", () => {
  const agent = (
    options,
  ) => `import { createSdkMcpServer } from "@anthropic-ai/claude-agent-sdk";

const shop = createSdkMcpServer({ name: "shop", tools: [] });

export const options = { mcpServers: { shop, git: { command: "git-mcp" } }, ${options} };
`;
  const withDelete = async (options) => {
    const project = open(
      { "src/agent.ts": agent(options) },
      { modulesFrom: join(REPO, "test/frameworks") },
    );
    const { notes } = await addTo(project, NAME);
    const trusted = async () =>
      (await project.check()).findings.filter(
        ({ rule }) => rule === "approval-trusted",
      );
    return { project, notes, trusted };
  };

  it.each([
    ['allowedTools: ["mcp__shop__*"]', true],
    ['allowedTools: ["mcp__shop"]', true],
    ['allowedTools: ["mcp__shop__desk_delete_ticket"]', true],
    ['permissionMode: "bypassPermissions"', true],
    ['allowedTools: ["mcp__git__*", "mcp__shop__desk_get_*", "Read"]', false],
  ])("%s pre-approves a delete: %s", async (options, isReported) => {
    const { project, notes, trusted } = await withDelete(options);
    expect(project.read("src/agent.ts")).toContain(
      "toClaudeAgent(deskDeleteTicketTool)",
    );
    expect(notes.includes("pre-approves")).toBe(isReported);
    expect(await trusted()).toMatchObject(
      isReported ? [{ severity: "error", file: "src/agent.ts" }] : [],
    );
  });

  it("a wildcard is only a note under an older config, and nothing where the entry has approve", async () => {
    const { project, trusted } = await withDelete(
      'allowedTools: ["mcp__shop__*"]',
    );
    project.configure({ ruleset: undefined });
    expect(await trusted()).toMatchObject([{ severity: "info" }]);
    project.edit(
      "src/agent.ts",
      "TicketTool)",
      "TicketTool, { approve: () => false })",
    );
    expect(await trusted()).toEqual([]);
  });
});

it.each([
  ["shop_refund_order", {}, true],
  ["shop_create_payout", {}, true],
  ["shop_refund_order", { destructive: false }, false],
  ["shop_get_refund", {}, false],
])(
  "quotes a description that calls %s final, with %j: %s",
  async (name, options, isQuoted) => {
    const description = "Refund an order. Cannot be undone. Returns its id.";
    const { notes } = await addTo(makeProject(), name, {
      description,
      dryRun: true,
      ...options,
    });
    expect(notes.includes('"Cannot be undone."')).toBe(isQuoted);
  },
);

it("writes a test that fails if an unapproved call runs, whatever the tool needs", async () => {
  const project = open({
    "src/server.ts": `${SERVER}\nexport const db = new Map();\n`.replace(
      /(server\.register[^]*)(\nexport const db.*\n)/,
      "$2$1",
    ),
  });
  await project.add({
    name: NAME,
    params: ["id:uuid", "at:datetime", "why?:string"],
    validate: true,
    permissions: true,
    env: ["DESK_KEY"],
    context: ["db"],
  });
  await project.add({ name: "desk_clear_queue" });
  project.delete("src/tools/desk-clear-queue.test.ts");
  await project.json("sync");
  project.write("tsconfig.json", { compilerOptions: STRICTEST });
  const outcomes = async () =>
    (await project.vitest("-t", "without approval")).testResults.flatMap(
      ({ assertionResults }) =>
        assertionResults
          .filter(({ title }) => title.includes("approval"))
          .map(({ status }) => status),
    );
  expect(await Promise.all([project.typecheck(), outcomes()])).toEqual([
    "",
    ["passed", "passed"],
  ]);

  // The refusal still comes back, so only the body's trace can tell.
  project.edit(
    "src/tools/agent-tool/run.ts",
    "await afterHooks(input, signal);",
    "await afterHooks(input, signal, settings.call);",
  );
  expect(await outcomes()).toEqual(["failed", "failed"]);
});
