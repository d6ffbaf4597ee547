// create-agent-tool imported test: chat_list_posts 08e412a8a282a0a8-e3b0c442
// Generated while its tool is imported; yours once you take the tool over.

import { describe, expect, it } from "vitest";
import { withStubbedFetch } from "./agent-tool/http-stub.js";
import { chatListPostsTool } from "./chat-list-posts.js";

describe("chat_list_posts", () => {
  it("keeps its safety flags", () => {
    expect(chatListPostsTool).toMatchObject({
      isReadOnly: true,
      isDestructive: false,
      isConcurrencySafe: true,
      maxResultChars: 10_000,
    });
  });

  it("refuses the wrong type for cursor", () => {
    const { error } = chatListPostsTool.inputSchema.safeParse({ cursor: 42 });
    expect(error?.issues.map(({ path }) => path[0])).toContain("cursor");
  });

  it("sends GET /posts", async () => {
    const { result, sent } = await withStubbedFetch([], () =>
      chatListPostsTool.run(
        {},
        {
          env: {
            CHAT_BASE_URL: "https://api.test",
            CHAT_TOKEN: "test-chat-token",
          },
        },
      ),
    );
    expect(result).toMatchObject({ ok: true });
    expect(sent).toMatchObject([
      {
        method: "GET",
        url: "https://api.test/posts",
        query: { limit: "20" },
        headers: { authorization: "Bearer test-chat-token" },
      },
    ]);
  });
});
