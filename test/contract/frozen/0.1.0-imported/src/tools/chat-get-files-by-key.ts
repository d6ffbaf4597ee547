// create-agent-tool imported tool: chat_get_files_by_key 4b2f157a65dceb60-e3b0c442
// `sync` regenerates this file. To make it yours, delete these two lines.

import { z } from "zod";
import { request } from "./agent-tool/http.js";
import { defineTool } from "./agent-tool/index.js";

const inputSchema = z.object({
  key: z.string(),
});

export const chatGetFilesByKeyTool = defineTool({
  name: "chat_get_files_by_key",
  description: "Get a file's details.",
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
      path: "/files/{key+}",
      params: { "key+": input.key },
      auth: [{ scheme: "bearer", env: "CHAT_TOKEN" }],
      retries: 2,
      env,
      signal,
    });
  },
});
