import { invoke } from "../../references/adapter.js";
import type { AnyTool, Progress, ToolResult } from "../../references/types.js";
import { withTools } from "../runner/load.js";
import { assertNotRepoTool, warningsOn, openTools } from "../runner/open.js";
import {
  exampleInput,
  missingName,
  parseInput,
  pickTool,
} from "../runner/pick.js";

export interface RunOptions {
  name?: string | undefined;
  /** JSON. */
  input?: string | undefined;
  /** Counted from 1. */
  useExample?: number | undefined;
  approve?: boolean | undefined;
  cwd?: string | undefined;
}

export interface Questions {
  askName(names: string[]): Promise<string>;
  askInput(tool: AnyTool): Promise<unknown>;
  askApproval(tool: AnyTool, input: unknown): Promise<boolean>;
}

export interface RunHandlers {
  signal: AbortSignal;
  /** Absent when nobody is there to answer. */
  questions: Questions | undefined;
  onProgress(update: Progress): void;
  /** Gets what the model is not told: system errors and advice. */
  onNote(text: string): void;
}

export interface RunOutcome {
  tool: AnyTool;
  result: ToolResult;
  /** Without the time that loading took, or a person. */
  elapsedMs: number;
}

export async function run(
  options: RunOptions,
  audience: RunHandlers,
): Promise<RunOutcome> {
  const { signal, questions, onProgress, onNote } = audience;
  const given = parseInput(options.input);
  const { project, files: all } = openTools(options.cwd);
  const known = all.flatMap(({ definitions }) =>
    definitions.flatMap((each) => each.name ?? []),
  );
  const name =
    options.name ??
    (known.length > 0 ? await questions?.askName(known) : undefined);
  if (name === undefined) throw missingName(known);
  // A computed name shows only once its file has loaded.
  const sought = known.includes(name) ? name : undefined;
  if (sought === undefined) assertNotRepoTool(project, name);
  const files = all.filter(({ definitions }) =>
    definitions.some((each) => each.name === sought),
  );

  return withTools(
    project,
    { files, purpose: "run", signal },
    async (loaded) => {
      const picked = pickTool(name, loaded, known);
      const { tool } = picked;
      warningsOn(project, picked).forEach((warning) => onNote(warning));
      const input =
        given !== undefined
          ? given
          : options.useExample === undefined
            ? await questions?.askInput(tool)
            : exampleInput(tool, options.useExample);

      let started = performance.now();
      const stop = new AbortController();
      const ask = async (_tool: AnyTool, parsed: unknown): Promise<boolean> => {
        const asked = performance.now();
        // Ctrl-C at the question cancels the command; it is no fault of the tool.
        const answer = await questions
          ?.askApproval(tool, parsed)
          .catch((error: unknown) => stop.abort(error));
        started += performance.now() - asked;
        return answer === true;
      };
      const result = await invoke(
        tool,
        input,
        {
          approve: options.approve ? () => true : questions && ask,
          onError: (error) => signal.aborted || onNote(String(error)),
        },
        { request: undefined, signal, onProgress },
      );
      stop.signal.throwIfAborted();
      return { tool, result, elapsedMs: performance.now() - started };
    },
  );
}
