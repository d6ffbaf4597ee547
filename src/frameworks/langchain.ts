import type { Framework } from "./framework.js";

export const LANGCHAIN: Framework<"langchain"> = {
  id: "langchain",
  label: "LangChain or LangGraph",
  modules: /^(langchain(\/|$)|@langchain\/|deepagents$)/,
  native: {
    place: "array",
    schema: "zod",
    imports: { "@langchain/core/tools": "tool" },
  },
  result: "text",
  signal: { "@langchain/core": ".signal" },
  definitions: [
    { exports: ["DynamicStructuredTool", "StructuredTool"] },
    {
      exports: ["tool", "DynamicTool", "Tool"],
      defaultSchema: {
        type: "object",
        properties: { input: { type: "string" } },
      },
    },
    {
      exports: ["createRetrieverTool"],
      defaultSchema: {
        type: "object",
        properties: { query: { type: "string" } },
        required: ["query"],
      },
    },
  ],
  nameKey: "name",
  listCalls: ["ToolNode", "bindTools"],
  readyMade: {
    BraveSearch: "brave-search",
    Calculator: "calculator",
    DuckDuckGoSearch: "duckduckgo-search",
    SerpAPI: "search",
    TavilyCrawl: "tavily_crawl",
    TavilyExtract: "tavily_extract",
    TavilyMap: "tavily_map",
    TavilySearch: "tavily_search",
    TavilySearchResults: "tavily_search_results_json",
    WebBrowser: "web-browser",
    WikipediaQueryRun: "wikipedia-api",
  },
  packages: [
    {
      name: "@langchain/core",
      least: "0.3.44",
      range: "^1.5.0",
      adapter: "langchain.ts",
    },
  ],
  finder: {
    shape: "array",
    exports: [
      "createAgent",
      "createReactAgent",
      "createDeepAgent",
      "createToolCallingAgent",
      "createOpenAIToolsAgent",
      "AgentExecutor",
    ],

    tools: /^(tool|(Dynamic)?(Structured)?Tool(Interface)?)$/,
  },
  wrapper: "toLangChain",
  approval:
    "the graph interrupts. With a checkpointer and a thread_id, your app resumes it with { toolCallId, approved: true }.",
  approvalSince: "1.0.0",
};
