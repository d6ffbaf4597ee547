// create-agent-tool imported tool: chat_list_posts 4cf32846a6262bac-e3b0c442
// `sync` regenerates this file. To make it yours, delete these two lines.

import { z } from "zod";
import { byLastId } from "./agent-tool/http-paging.js";
import { defineTool } from "./agent-tool/index.js";
import { cursorPageSchema, cursorPaging } from "./agent-tool/paging.js";

const inputSchema = z.object({
  cursor: z.string().optional().describe("The previous page's next_cursor"),
  limit: z
    .number()
    .int()
    .min(1)
    .max(100)
    .default(20)
    .describe("Most items to return"),
});

const outputSchema = cursorPageSchema(z.unknown());

export const chatListPostsTool = defineTool({
  name: "chat_list_posts",
  description: "List posts, newest first.",
  inputSchema,
  outputSchema,
  paging: cursorPaging,
  env: ["CHAT_BASE_URL?", "CHAT_TOKEN"],

  isReadOnly: true,
  isDestructive: false,
  isConcurrencySafe: true,
  maxResultChars: 10_000,
  timeoutMs: 30_000,

  call(input, { env, signal }) {
    return byLastId(
      input,
      { param: "after", sizeParam: "limit" },
      {
        method: "GET",
        baseUrl: env.CHAT_BASE_URL ?? "https://chat.example",
        path: "/posts",
        auth: [{ scheme: "bearer", env: "CHAT_TOKEN" }],
        retries: 2,
        env,
        signal,
      },
    );
  },
});
