// create-agent-tool imported test: chat_get_events 3c82639c41345ef9-e3b0c442
// Generated while its tool is imported; yours once you take the tool over.

import { describe, expect, it } from "vitest";
import { withStubbedFetch } from "./agent-tool/http-stub.js";
import { chatGetEventsTool } from "./chat-get-events.js";

describe("chat_get_events", () => {
  it("keeps its safety flags", () => {
    expect(chatGetEventsTool).toMatchObject({
      isReadOnly: true,
      isDestructive: false,
      isConcurrencySafe: true,
      maxResultChars: 10_000,
    });
  });

  it("sends GET /events", async () => {
    const { result, sent } = await withStubbedFetch({}, () =>
      chatGetEventsTool.run(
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
        url: "https://api.test/events",
        headers: { authorization: "Bearer test-chat-token" },
      },
    ]);
  });
});
