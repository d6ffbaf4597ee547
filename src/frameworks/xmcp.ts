import type { KnownFramework } from "./framework.js";

export const XMCP: KnownFramework<"xmcp"> = {
  id: "xmcp",
  label: "xmcp",
  modules: /^xmcp(\/|$)/,
  hints: { key: "annotations" },
  native: { place: "folder", schema: "shape" },
  result: "content",
  definitions: [],
  discovery: {
    dependency: "xmcp",
    config: "xmcp.config.ts",
    configKey: ["paths", "tools"],
    folder: "src/tools",
  },
};
