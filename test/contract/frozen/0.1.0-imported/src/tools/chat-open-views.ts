// create-agent-tool imported tool: chat_open_views a23216b845e76817-e3b0c442
// `sync` regenerates this file. To make it yours, delete these two lines.

import { z } from "zod";
import { request } from "./agent-tool/http.js";
import { defineTool } from "./agent-tool/index.js";

const inputSchema = z.object({
  token: z.string().describe("Authentication token."),
  user: z.string().optional(),
});

export const chatOpenViewsTool = defineTool({
  name: "chat_open_views",
  description: "Open a view for a user.",
  inputSchema,
  env: ["CHAT_BASE_URL?", "CHAT_TOKEN"],

  isReadOnly: true,
  isDestructive: false,
  isConcurrencySafe: true,
  maxResultChars: 10_000,
  timeoutMs: 30_000,

  call(input, { env, signal }) {
    return request({
      method: "GET",
      baseUrl: env.CHAT_BASE_URL ?? "https://chat.example",
      path: "/views.open",
      query: { token: input.token, user: input.user },
      auth: [{ scheme: "bearer", env: "CHAT_TOKEN" }],
      retries: 2,
      env,
      signal,
    });
  },
});
