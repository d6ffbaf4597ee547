import { inventoryOf } from "../../inventory/inventory.js";
import type { RepoToolEntry, ToolEntry } from "../../model/summary.js";
import { addressOfLine, fileOf } from "../../model/contract.js";
import type { FunctionCall } from "../../model/function-call.js";
import { isTypeScript } from "../../project/files.js";
import { openProject, type Project } from "../../project/project.js";
import {
  CHECK_SECONDS,
  typeErrorsIn,
} from "../../typescript/checker/type-errors.js";
import { refused } from "../../util/errors.js";
import { escapeRegExp, indent } from "../../util/text.js";

const MAX_LINES = 4;
const TOO_SLOW = `It was not type-checked: the checker was stopped after ${CHECK_SECONDS} seconds. Run your own type check.`;

/** Compiles the drafted files that call the function, and refuses an error that they bring. Returns notes. */
export function verifyCompiles(
  project: Project,
  { callee }: FunctionCall,
  tool: ToolEntry | RepoToolEntry | undefined,
): string[] {
  const { draft, files } = project;
  const calls = (text: string): number =>
    text.split(new RegExp(`${escapeRegExp(callee.name)}(?:Fn)?\\(`)).length;
  const changed = draft
    .changes()
    .filter(
      ({ path, before = "", after = "" }) =>
        isTypeScript(path) &&
        files.roleOf(path) !== "test" &&
        !files.isRuntime(path) &&
        calls(after) > calls(before),
    )
    .map(({ path }) => path);
  const errors = changed.length > 0 ? typeErrorsIn(project, changed) : [];
  if (!errors) return [TOO_SLOW];
  if (errors.length === 0) return [];
  if (errors.some(({ isMissingModule }) => isMissingModule))
    return [
      "It was not type-checked, since a package that it needs is not installed.",
    ];

  // A copy may share the errors of its sibling's file.
  const like = tool && "like" in tool ? tool.like : null;
  const sibling = like === null ? undefined : inventoryOf(project).named(like);
  const model = sibling && fileOf(sibling);
  const known = typeErrorsIn(openProject(project), [
    ...new Set([...changed, ...(model ? [model] : [])]),
  ])?.map(({ message }) => message);
  if (!known) return [TOO_SLOW];
  const fresh = errors.find(({ message }) => {
    const at = known.indexOf(message);
    return at < 0 || known.splice(at, 1).length === 0;
  });
  if (!fresh) return [];
  throw refused(
    "does_not_compile",
    `A tool that calls ${callee.name} would not compile, so nothing was written. At ${addressOfLine(fresh)}:\n${indent(fresh.message.split("\n").slice(0, MAX_LINES).join("\n"), "  ")}`,
    `${model ? "Try --form guarded or another --like. Or leave" : "Leave"} out --from, and write the call yourself.`,
  );
}
