// create-agent-tool imported test: chat_list_rooms 471c6c27dcdea65e-e3b0c442
// Generated while its tool is imported; yours once you take the tool over.

import { describe, expect, it } from "vitest";
import { withStubbedFetch } from "./agent-tool/http-stub.js";
import { chatListRoomsTool } from "./chat-list-rooms.js";

describe("chat_list_rooms", () => {
  it("keeps its safety flags", () => {
    expect(chatListRoomsTool).toMatchObject({
      isReadOnly: true,
      isDestructive: false,
      isConcurrencySafe: true,
      maxResultChars: 10_000,
    });
  });

  it("refuses the wrong type for cursor", () => {
    const { error } = chatListRoomsTool.inputSchema.safeParse({ cursor: 42 });
    expect(error?.issues.map(({ path }) => path[0])).toContain("cursor");
  });

  it("sends GET /rooms", async () => {
    const { result, sent } = await withStubbedFetch([], () =>
      chatListRoomsTool.run(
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
        url: "https://api.test/rooms",
        query: { limit: "20" },
        headers: { authorization: "Bearer test-chat-token" },
      },
    ]);
  });
});
