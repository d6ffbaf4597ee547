// create-agent-tool imported test: chat_get_files_by_key 8423481365c9834b-e3b0c442
// Generated while its tool is imported; yours once you take the tool over.

import { describe, expect, it } from "vitest";
import { withStubbedFetch } from "./agent-tool/http-stub.js";
import { chatGetFilesByKeyTool } from "./chat-get-files-by-key.js";

describe("chat_get_files_by_key", () => {
  it("keeps its safety flags", () => {
    expect(chatGetFilesByKeyTool).toMatchObject({
      isReadOnly: true,
      isDestructive: false,
      isConcurrencySafe: true,
      maxResultChars: 10_000,
    });
  });

  it("refuses a call without key", () => {
    const { error } = chatGetFilesByKeyTool.inputSchema.safeParse({});
    expect(error?.issues.map(({ path }) => path[0])).toContain("key");
  });

  it("refuses the wrong type for key", () => {
    const { error } = chatGetFilesByKeyTool.inputSchema.safeParse({ key: 42 });
    expect(error?.issues.map(({ path }) => path[0])).toContain("key");
  });

  it("sends GET /files/{key+}", async () => {
    const { result, sent } = await withStubbedFetch({}, () =>
      chatGetFilesByKeyTool.run(
        { key: "key" },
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
        url: "https://api.test/files/key",
        headers: { authorization: "Bearer test-chat-token" },
      },
    ]);
  });
});
