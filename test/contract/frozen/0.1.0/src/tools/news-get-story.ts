// create-agent-tool imported tool: news_get_story f631d86d77e136f9-e3b0c442
// `sync` regenerates this file. To make it yours, delete these two lines.

import { z } from "zod";
import { request } from "./agent-tool/http.js";
import { defineTool } from "./agent-tool/index.js";

const inputSchema = z.object({
  id: z.string().describe("The story's id"),
});

export const newsGetStoryTool = defineTool({
  name: "news_get_story",
  description: "Get one news story.",
  inputSchema,
  env: ["NEWS_BASE_URL?"],

  isReadOnly: true,
  isDestructive: false,
  isConcurrencySafe: true,
  maxResultChars: 10_000,
  timeoutMs: 30_000,

  call(input, { env, signal }) {
    return request({
      method: "GET",
      baseUrl: env.NEWS_BASE_URL ?? "https://news.example",
      path: "/stories/{id}",
      params: { id: input.id },
      retries: 2,
      env,
      signal,
    });
  },
});
