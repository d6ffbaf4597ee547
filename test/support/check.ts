import { check } from "../../src/index.js";
import { makeRepo, MCP } from "./list.js";

export const SERVER = "src/server.ts";

/** One tool of an MCP server. By default it reads, and nothing is wrong with it. */
export const mcpTool = (
  name,
  {
    description = "Looks one thing up.",
    shape = "{}",
    hints = "readOnlyHint: true",
    body = "return look();",
  } = {},
) => `server.registerTool("${name}", {
  description: ${JSON.stringify(description)},
  inputSchema: ${shape},
  annotations: { ${hints} },
}, async (input) => { ${body} });`;

export const serverOf = (...tools) => [MCP, ...tools].join("\n");

/** Each finding as `severity rule tool`. */
export async function verdictOn({ root }, options) {
  const { error, findings } = await check({ cwd: root, ...options });
  if (error) throw new Error(error.message);
  return findings.map(({ severity, rule, tool }) =>
    [severity, rule, tool].filter(Boolean).join(" "),
  );
}

/** The verdict on a new repo, with no config unless the files hold one. */
export const verdictOf = (files) => verdictOn(makeRepo(files));
