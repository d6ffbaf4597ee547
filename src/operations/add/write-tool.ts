import { posix } from "node:path";
import { renderTool } from "../../forms/guarded/tool.js";
import { fileOf, type ToolOutline } from "../../model/contract.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { declaresSame } from "../../typescript/definitions/guarded.js";
import { refused } from "../../util/errors.js";
import type { AddContext } from "./add-context.js";

export interface WrittenTool {
  file: string;
  /** Whether this same tool was there already, and was left alone. */
  isRepeat: boolean;
}

/** Drafts a tool's file. What is there is replaced only with `--force`. */
export async function writeTool(
  addContext: AddContext,
  spec: ToolSpec,
  taken: ToolOutline | undefined,
  existing: readonly ToolOutline[],
): Promise<WrittenTool> {
  const { project, layout, options, style } = addContext;
  const usual = posix.join(layout.toolsDir, `${layout.stemOf(spec.name)}.ts`);
  // A tool that was moved stays where it is.
  const guarded = taken?.form === "guarded" ? taken : undefined;
  const file = guarded ? fileOf(guarded) : usual;
  const text = await renderTool(
    spec,
    {
      file,
      runtimeDir: layout.runtimeDir,
      context: addContext.context?.fields,
    },
    style,
  );

  if (guarded && declaresSame(project, guarded, file, text)) {
    if (!options.force) return { file, isRepeat: true };
  } else if (taken && !(options.force && fileOf(taken) === file)) {
    const { toolExists } = await import("../edit/suggest.js");
    throw toolExists(project, taken, spec, options);
  }
  if (
    file !== usual &&
    existing.filter((each) => fileOf(each) === file).length > 1
  ) {
    throw refused(
      "tool_exists",
      `${file} holds other tools beside ${spec.name}, and overwriting it would lose them.`,
      "Move the tool to a file of its own, or edit it by hand.",
    );
  }
  writeOwn(addContext, file, text);
  return { file, isRepeat: false };
}

/** Drafts a file that becomes the user's, unless another already has its place. */
export function writeOwn(
  { project, options }: AddContext,
  path: string,
  text: string,
): void {
  if (!options.force && (project.draft.read(path) ?? text) !== text) {
    throw refused(
      "file_exists",
      `${path} already exists.`,
      "Choose another name or --dir, or move that file away.",
    );
  }
  project.draft.write(path, text);
}
