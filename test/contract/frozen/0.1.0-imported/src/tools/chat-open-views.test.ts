// create-agent-tool imported test: chat_open_views e4dabfc2a9b460e0-e3b0c442
// Generated while its tool is imported; yours once you take the tool over.

import { describe, expect, it } from "vitest";
import { withStubbedFetch } from "./agent-tool/http-stub.js";
import { chatOpenViewsTool } from "./chat-open-views.js";

describe("chat_open_views", () => {
  it("keeps its safety flags", () => {
    expect(chatOpenViewsTool).toMatchObject({
      isReadOnly: true,
      isDestructive: false,
      isConcurrencySafe: true,
      maxResultChars: 10_000,
    });
  });

  it("refuses a call without token", () => {
    const { error } = chatOpenViewsTool.inputSchema.safeParse({});
    expect(error?.issues.map(({ path }) => path[0])).toContain("token");
  });

  it("refuses the wrong type for token", () => {
    const { error } = chatOpenViewsTool.inputSchema.safeParse({ token: 42 });
    expect(error?.issues.map(({ path }) => path[0])).toContain("token");
  });

  it("sends GET /views.open", async () => {
    const { result, sent } = await withStubbedFetch({}, () =>
      chatOpenViewsTool.run(
        { token: "token", user: "user" },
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
        url: "https://api.test/views.open",
        query: { token: "token", user: "user" },
        headers: { authorization: "Bearer test-chat-token" },
      },
    ]);
  });
});
