import { toMcpDefinition } from "../../../references/mcp-low-level.js";
import type { ListedTool } from "../../check/contract/listed/listed-tool.js";
import {
  type Listing,
  toListedTool,
} from "../../check/contract/listed/listing.js";
import {
  PARAM_IS_JSON,
  toolLoads,
  UNSEEN_IN_SCHEMA,
} from "../../check/contract/listed/loading.js";
import { PROJECT_RULES } from "../../check/project/rules.js";
import { report } from "../../check/rule.js";
import { applyRules } from "../../check/tool-rule.js";
import { MCP } from "../../frameworks/mcp.js";
import type { Finding } from "../../model/finding.js";
import { type LoadedTool, withTools } from "../../runner/load.js";
import { leftOutNotes, openTools } from "../../runner/open.js";
import { invalid, messageOf } from "../../util/errors.js";
import { quote } from "../../util/text.js";

const OTHER_SUBJECTS =
  "To audit something else, pass --file <tools.json>, or -- and a server's command.";

/** Loads the project's tools and lists them as `serve` would. None is called. */
export function listProject(
  cwd: string,
  signal: AbortSignal,
): Promise<Listing> {
  const { project, files } = openTools(cwd, OTHER_SUBJECTS);
  const isMcp = project.config.framework === MCP.id;
  return withTools(
    project,
    { files, purpose: "audit", signal },
    async (loaded) => {
      const tools: ListedTool[] = [];
      for (const each of loaded.tools) tools.push(await listed(each));
      const sources = files.flatMap(({ definitions }) => definitions);
      return {
        tools,
        notes: leftOutNotes(project),
        findings: [
          ...loaded.failures.map(({ name, cause, ...rest }) =>
            report(toolLoads, { ...rest, tool: name, message: cause }),
          ),
          ...applyRules(UNSEEN_IN_SCHEMA, sources, { advice: true }),
          ...applyRules(PARAM_IS_JSON, tools, { advice: true }),
          ...(isMcp ? printsOnLoad(loaded.tools) : []),
        ],
      };
    },
  );
}

async function listed(loaded: LoadedTool): Promise<ListedTool> {
  const { tool, file, source } = loaded;
  const entry = toListedTool(toMcpDefinition(tool), `A tool in ${file}`);

  return {
    ...entry,
    // A tool whose name is computed has only its file to show.
    source: source?.source ?? {
      definition: { file, line: 1, start: 0, end: 0 },
      fields: {},
      builders: {},
      identifier: undefined,
    },
    facts: await loaded.examine().catch((error: unknown) => {
      throw invalid(
        "load_failed",
        `The examples of ${tool.name} (${file}) could not be parsed: ${messageOf(error)}`,
        "Check the refinements of its input schema.",
      );
    }),
  };
}

function printsOnLoad(tools: readonly LoadedTool[]): Finding[] {
  const byFile = new Map(tools.map((each) => [each.file, each]));
  return [...byFile.values()]
    .filter(({ printed }) => printed)
    .map(({ file, printed }) =>
      report(PROJECT_RULES.noStdout, {
        file,
        message: `Loading it prints ${quote(printed.trim())} into the protocol stream.`,
        fix: "Have it, or the module that it imports, log to standard error.",
      }),
    );
}
