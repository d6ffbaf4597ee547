// create-agent-tool imported tool: chat_get_events 73e0cb3bbf893a7e-e3b0c442
// `sync` regenerates this file. To make it yours, delete these two lines.

import { z } from "zod";
import { request } from "./agent-tool/http.js";
import { defineTool } from "./agent-tool/index.js";

const inputSchema = z.object({});

export const chatGetEventsTool = defineTool({
  name: "chat_get_events",
  description: "Follow events as they happen.",
  inputSchema,
  env: ["CHAT_BASE_URL?", "CHAT_TOKEN"],

  isReadOnly: true,
  isDestructive: false,
  isConcurrencySafe: true,
  maxResultChars: 10_000,
  timeoutMs: 30_000,

  call(_input, { env, signal }) {
    return request({
      method: "GET",
      baseUrl: env.CHAT_BASE_URL ?? "https://chat.example",
      path: "/events",
      auth: [{ scheme: "bearer", env: "CHAT_TOKEN" }],
      retries: 2,
      env,
      signal,
    });
  },
});
