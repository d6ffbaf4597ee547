import { list } from "../../src/commands/list.js";
import { makeRepo, MCP } from "./list.js";

/** The source of one registration. `hints` go in its annotations. */
export const registration = (name, handler, hints = "") =>
  `server.registerTool("${name}", {
    description: "Does one thing in the zoo. Returns what it did.",
    inputSchema: { id: z.string().describe("The animal's id") },
    annotations: { ${hints} },
  }, ${handler});`;

/** A repo whose server has this code. */
export const makeServer = (code, files = {}) =>
  makeRepo({ "src/server.ts": `${MCP}\n${code}`, ...files });

/** What `list --json` says of each tool of a server, by name. */
export function toolsOf(code, files) {
  const { tools } = list({ cwd: makeServer(code, files).root, effects: true });
  return Object.fromEntries(tools.map((tool) => [tool.name, tool]));
}

export const kindsOf = ({ effects }) =>
  [...new Set(effects.map(({ kind }) => kind))].sort().join();
