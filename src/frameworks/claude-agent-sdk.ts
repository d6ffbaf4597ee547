import type { Framework } from "./framework.js";

export const CLAUDE_AGENT_SDK: Framework<"claude-agent-sdk"> = {
  id: "claude-agent-sdk",
  label: "Claude Agent SDK",
  modules: /^@anthropic-ai\/(claude-agent-sdk|claude-code)$/,
  native: {
    place: "array",
    schema: "shape",
    imports: { "@anthropic-ai/claude-agent-sdk": "tool" },
  },
  result: "content",
  definitions: [{ exports: ["tool"] }],
  hints: {
    key: "annotations",
    argument: "last",
    since: { name: "@anthropic-ai/claude-agent-sdk", version: "0.2.27" },
  },
  nameKey: "name",
  packages: [
    {
      name: "@anthropic-ai/claude-agent-sdk",
      least: "0.2.27",
      range: "^0.3.0",
      otherRanges: ["^0.2.27"],
      peers: {
        ">=0.3.143": {
          "@anthropic-ai/sdk": ">=0.93.0",
          "@modelcontextprotocol/sdk": "^1.29.0",
          zod: "^4.0.0",
        },
        ">=0.2.27": { zod: "^4.0.0" },
      },
      adapter: "claude-agent-sdk.ts",
    },
  ],
  finder: {
    shape: "array",
    exports: ["createSdkMcpServer"],
    tools: /^(tool|SdkMcpToolDefinition)$/,
  },
  wrapper: "toClaudeAgent",
  approval: {
    ask: 'every call is refused, since Claude Code takes no forms from this server. To send calls to your canUseTool, give its entry { approval: "ask-or-host" }.',
    "ask-or-host":
      "each call goes to your canUseTool, and is refused without one.",
    host: "it runs whenever Claude Code lets it, so keep it out of allowedTools.",
  },
  suggestedApproval: "ask-or-host",
  preApproval: {
    listKey: "allowedTools",
    modeKey: "permissionMode",
    bypass: "bypassPermissions",
  },
};
