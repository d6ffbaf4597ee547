import { toMcpDefinition } from "../../references/mcp-low-level.js";
import { invalid, messageOf } from "../errors.js";
import { type LoadedTool, withTools } from "../load/load.js";
import { openTools } from "../load/open.js";
import type { ListedTool } from "../rules/definition/definition.js";
import {
  PARAM_IS_JSON,
  toolLoads,
  UNSEEN_IN_SCHEMA,
} from "../rules/definition/loading.js";
import { nodesOf } from "../rules/described.js";
import type { Finding } from "../rules/finding.js";
import { PROJECT_RULES } from "../rules/project.js";
import { report } from "../rules/rule.js";
import { applyRules } from "../rules/tool-rule.js";
import { quote } from "../text.js";
import { type Listing, toListedTool } from "./listing.js";

const OTHER_SUBJECTS =
  "To audit something else, pass --file <tools.json>, or -- and a server's command.";

/** Loads the project's tools and lists them as `serve` would. None is called. */
export function listProject(
  cwd: string,
  signal: AbortSignal,
): Promise<Listing> {
  const { project, files } = openTools(cwd, OTHER_SUBJECTS);
  const isMcp = project.config.framework === "mcp";
  return withTools(
    project,
    { files, purpose: "audit", signal },
    async (loaded) => {
      const tools: ListedTool[] = [];
      for (const each of loaded.tools) tools.push(await listed(each));
      const sources = files.flatMap(({ definitions }) => definitions);
      return {
        tools,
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
  // Rules point at the emitted schema; the same path leads to its source.
  const paths = new Map(
    nodesOf(entry.inputSchema).map(({ schema, path }) => [schema, `.${path}`]),
  );
  const written = new Map(
    nodesOf(source?.inputSchema)
      .toReversed()
      .map(({ schema, path }) => [`.${path}`, schema]),
  );
  return {
    ...entry,
    file,
    facts: await loaded.examine().catch((error: unknown) => {
      throw invalid(
        "load_failed",
        `The examples of ${tool.name} (${file}) could not be parsed: ${messageOf(error)}`,
        "Check the refinements of its input schema.",
      );
    }),
    placeOf(part) {
      const key = typeof part === "string" ? part : paths.get(part);
      if (key?.startsWith(".") === false) return source?.placeOf?.(key);
      const node = written.get(key ?? "");
      return node && source?.placeOf?.(node);
    },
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
