// Each host makes one call to a fixture's app, as a client or a model would,
// and returns the tools that it was offered and what came back.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { scriptedModel } from "../suite/scripted-model.js";

const load = (root, file) => import(pathToFileURL(join(root, file)).href);

/** What a call gave or threw, as text. */
const outcomeOf = (running) =>
  running.then(JSON.stringify, (error) => `Thrown: ${error.message}`);

async function callServer(server, { name, input }) {
  const client = new Client({ name: "test", version: "1" });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  const { tools } = await client.listTools();
  const answer = await outcomeOf(client.callTool({ name, arguments: input }));
  await client.close();
  return {
    offered: tools.map((tool) => ({ ...tool, schema: tool.inputSchema })),
    answer,
  };
}

/** Stands in for a provider's API: `reply(isFirst)` is the body of each response. */
function scriptedFetch(reply) {
  const requests = [];
  const fetch = async (_url, { body }) =>
    Response.json(reply(requests.push(JSON.parse(body)) === 1));
  return { fetch, requests };
}

/** Collects the message of each `new Error()` until `stop`. */
function watchErrors() {
  const original = Error;
  const errors = [];
  globalThis.Error = new Proxy(original, {
    construct(target, args, newTarget) {
      errors.push(args[0]);
      return Reflect.construct(target, args, newTarget);
    },
  });
  return { errors, stop: () => (globalThis.Error = original) };
}

const HOSTS = {
  async mcp(app, call) {
    const server = app.server ?? app.createServer();
    return callServer(server.instance ?? server, call);
  },

  // xmcp's own build needs a bundler, so this registers each module as that would.
  async xmcp(_config, call, root) {
    const server = new McpServer({ name: "test", version: "1" });
    for (const file of readdirSync(join(root, "src/tools"))) {
      const tool = await load(root, `src/tools/${file}`);
      const { name, ...config } = tool.metadata;
      const inputSchema = tool.schema;
      server.registerTool(name, { ...config, inputSchema }, tool.default);
    }
    return callServer(server, call);
  },

  async "ai-sdk"(app, call) {
    const { model, seen } = scriptedModel("v4", [call]);
    const prompt = [{ role: "user", content: "go" }];
    const { content, responseMessages } = await app.ask(model, prompt);
    const asked = content.find(({ type }) => type === "tool-approval-request");
    const beforeApproval = asked && JSON.stringify(responseMessages);
    if (asked) {
      const { approvalId } = asked;
      const yes = {
        type: "tool-approval-response",
        approvalId,
        approved: true,
      };
      const approval = { role: "tool", content: [yes] };
      await app.ask(model, [...prompt, ...responseMessages, approval]);
    }
    const { definitions, results } = seen();
    return { offered: definitions, answer: results[0].text, beforeApproval };
  },

  async mastra(app, call) {
    const { Mastra } = await import("@mastra/core/mastra");
    const { InMemoryStore } = await import("@mastra/core/storage");
    const { model, seen } = scriptedModel("v2", [call]);
    const agent = app.createAgent(model);
    const storage = new InMemoryStore();
    new Mastra({ agents: { agent }, storage, logger: false });
    const run = await agent.stream("go");
    const chunks = [];
    for await (const chunk of run.fullStream) chunks.push(chunk);
    const asked = chunks.find(({ type }) => type === "tool-call-approval");
    const beforeApproval = asked && JSON.stringify(chunks);
    if (asked) {
      const toolCall = { runId: run.runId, toolCallId: call.id };
      await (await agent.approveToolCall(toolCall)).consumeStream();
    }
    const { definitions, results } = seen();
    return { offered: definitions, answer: results[0].text, beforeApproval };
  },

  async "openai-agents"(app, { id, name, input }) {
    const { Runner, Usage } = await import("@openai/agents");
    const requests = [];
    const toolCall = {
      type: "function_call",
      callId: id,
      name,
      arguments: JSON.stringify(input),
    };
    const reply = {
      type: "message",
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text: "ok" }],
    };
    const agent = app.agent.clone({
      model: {
        getResponse: async (request) => ({
          usage: new Usage(),
          output: [requests.push(request) === 1 ? toolCall : reply],
        }),
      },
    });
    const runner = new Runner({ tracingDisabled: true });
    // The SDK tells the model only that a tool failed, and not why.
    const { errors, stop } = watchErrors();
    const { interruptions, state } = await runner.run(agent, "go");
    const [asked] = interruptions;
    const beforeApproval = asked && JSON.stringify([asked.rawItem, errors]);
    if (asked) {
      state.approve(asked);
      await runner.run(agent, state);
    }
    stop();
    return {
      offered: requests[0].tools.map(withSchema("parameters")),
      answer: JSON.stringify([errors, requests[1]?.input.at(-1).output]),
      beforeApproval,
    };
  },

  async langchain(app, call) {
    const { ScriptedModel } = await import("../suite/langchain-scripted.js");
    const model = Object.assign(new ScriptedModel({}), { calls: [call] });
    await app.ask(model, "go");
    return {
      offered: model.definitions.map(withSchema("parameters")),
      answer: model.requests[1].at(-1).content,
    };
  },

  async anthropic(app, call) {
    const { Anthropic } = await import("@anthropic-ai/sdk");
    const { fetch, requests } = scriptedFetch((isFirst) => ({
      role: "assistant",
      content: [
        isFirst ? { type: "tool_use", ...call } : { type: "text", text: "ok" },
      ],
      stop_reason: isFirst ? "tool_use" : "end_turn",
      usage: { input_tokens: 1, output_tokens: 1 },
    }));
    await app.ask(new Anthropic({ apiKey: "unused", fetch }), "go");
    return {
      offered: requests[0].tools.map(withSchema("input_schema")),
      answer: JSON.stringify(requests[1]?.messages.at(-1)),
    };
  },

  async openai(app, { id, name, input }) {
    const { OpenAI } = await import("openai");
    const called = { name, arguments: JSON.stringify(input) };
    const { fetch, requests } = scriptedFetch(() => ({
      choices: [
        {
          message: { tool_calls: [{ id, type: "function", function: called }] },
        },
      ],
    }));
    const client = new OpenAI({ apiKey: "unused", fetch });
    const answer = await outcomeOf(app.ask(client, "go"));
    // Chat Completions nests a definition, and Responses does not.
    const [{ tools, messages }] = requests;
    const definitions = tools.map((tool) => (messages ? tool.function : tool));
    return { offered: definitions.map(withSchema("parameters")), answer };
  },

  async gemini(app, { name, input }) {
    const { GoogleGenAI } = await import("@google/genai");
    const parts = [{ functionCall: { name, args: input } }];
    const { fetch, requests } = scriptedFetch(() => ({
      candidates: [{ content: { role: "model", parts } }],
    }));
    const client = new GoogleGenAI({
      apiKey: "unused",
      httpOptions: { fetch },
    });
    const answer = await outcomeOf(app.ask(client, "go"));
    const offered = requests[0].tools[0].functionDeclarations.map((tool) => ({
      ...tool,
      schema: tool.parametersJsonSchema ?? tool.parameters,
    }));
    return { offered, answer };
  },

  async genkit(app, { id, name, input }, root) {
    const { ai } = await load(root, "src/genkit.ts");
    const requests = [];
    const toolRequest = { ref: id, name, input };
    const model = ai.defineModel(
      { name: `scripted-${id}`, supports: { tools: true } },
      async (request) => ({
        message: {
          role: "model",
          content: [
            requests.push(request) === 1 ? { toolRequest } : { text: "ok" },
          ],
        },
        finishReason: "stop",
      }),
    );
    const answer = await outcomeOf(app.ask(model, "go"));
    return {
      offered: requests[0].tools.map(withSchema("inputSchema")),
      answer,
    };
  },
};

const withSchema = (key) => (tool) => ({ ...tool, schema: tool[key] });

export async function play({ root, host, entry, call }) {
  return HOSTS[host](await load(root, entry), call, root);
}
