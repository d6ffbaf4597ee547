import type { KnownFramework } from "./framework.js";

export const FASTMCP: KnownFramework<"fastmcp"> = {
  id: "fastmcp",
  label: "fastmcp",
  modules: /^(@[\w-]+\/)?([\w-]+-)?fastmcp(\/|$)/,
  native: { place: "server", schema: "zod", hosts: ["FastMCP"] },
  result: "text",
  definitions: [{ methods: ["addTool"], registers: true }],
  hints: { key: "annotations" },
  listCalls: ["addTools"],
};
