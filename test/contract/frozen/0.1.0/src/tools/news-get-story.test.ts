// create-agent-tool imported test: news_get_story 19e668abc1741a92-e3b0c442
// Generated while its tool is imported; yours once you take the tool over.

import { describe, expect, it } from "vitest";
import { withStubbedFetch } from "./agent-tool/http-stub.js";
import { newsGetStoryTool } from "./news-get-story.js";

describe("news_get_story", () => {
  it("keeps its safety flags", () => {
    expect(newsGetStoryTool).toMatchObject({
      isReadOnly: true,
      isDestructive: false,
      isConcurrencySafe: true,
      maxResultChars: 10_000,
    });
  });

  it("refuses a call without id", () => {
    const { error } = newsGetStoryTool.inputSchema.safeParse({});
    expect(error?.issues.map(({ path }) => path[0])).toContain("id");
  });

  it("refuses the wrong type for id", () => {
    const { error } = newsGetStoryTool.inputSchema.safeParse({ id: 42 });
    expect(error?.issues.map(({ path }) => path[0])).toContain("id");
  });

  it("sends GET /stories/{id}", async () => {
    const { result, sent } = await withStubbedFetch({}, () =>
      newsGetStoryTool.run(
        { id: "id" },
        { env: { NEWS_BASE_URL: "https://api.test" } },
      ),
    );
    expect(result).toMatchObject({ ok: true });
    expect(sent).toMatchObject([
      { method: "GET", url: "https://api.test/stories/id" },
    ]);
  });
});
