import { setImmediate } from "node:timers/promises";
import { describeFailure } from "../runner/failure.js";
import { type LoadedTool, withTools } from "../runner/load.js";
import { startServer } from "../runner/mcp/server.js";
import { warningsOn, leftOutNotes, openTools } from "../runner/open.js";
import { unlessCancelled } from "../util/deadline.js";
import { invalid, refused } from "../util/errors.js";

export interface ServeOptions {
  readOnly?: boolean | undefined;
  trustHost?: boolean | undefined;
  cwd?: string | undefined;
}

export interface Operator {
  signal: AbortSignal;
  onNote(text: string): void;
  onReady(names: string[]): void;
}

/** Serves the project's tools until the client goes. */
export function serve(
  { readOnly = false, trustHost = false, cwd }: ServeOptions,
  { signal, onNote, onReady }: Operator,
): Promise<void> {
  const { project, files } = openTools(cwd);
  const { name, version } = project.packages.manifest;
  return withTools(
    project,
    { files, purpose: "serve", signal },
    async (loaded) => {
      const { failures, ended } = loaded;
      for (const note of leftOutNotes(project)) onNote(note);
      for (const failure of failures) onNote(describeFailure(failure));
      if (loaded.tools.length === 0) {
        throw invalid(
          "load_failed",
          "No tool loaded, so there is nothing to serve.",
          failures[0]?.fix ?? "",
        );
      }
      const served = withoutDuplicates(loaded.tools, onNote).filter(
        ({ tool }) => tool.isReadOnly || !readOnly,
      );
      for (const warning of served.flatMap((each) => warningsOn(project, each)))
        onNote(warning);

      const tools = served.map(({ tool }) => tool);
      const server = startServer(tools, {
        name: typeof name === "string" ? name : "agent-tools",
        version: typeof version === "string" ? version : "0.0.0",
        trustHost,
        onNote,
      });
      onReady(tools.map((tool) => tool.name));
      try {
        const how = await unlessCancelled(
          signal,
          Promise.race([server.closed, ended]),
        );
        if (how === undefined) return;
        // The calls that were under way are answered first.
        await setImmediate();
        throw refused(
          "tool_crashed",
          `The process that runs the tools ${how}.`,
          "See its output above, then start the server again.",
        );
      } finally {
        await server.close();
      }
    },
  );
}

/** Nothing says which of two tools with one name is meant, so neither is served. */
function withoutDuplicates(
  tools: readonly LoadedTool[],
  onNote: Operator["onNote"],
): LoadedTool[] {
  const names = tools.map(({ tool }) => tool.name);
  return tools.filter(({ tool: { name }, file }) => {
    if (names.indexOf(name) === names.lastIndexOf(name)) return true;
    onNote(`${name} (${file}) is not served: another tool has the same name.`);
    return false;
  });
}
