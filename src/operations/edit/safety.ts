import { upgradeRuntime } from "../../forms/guarded/copy-runtime.js";
import { renderTool } from "../../forms/guarded/tool.js";
import { decideSafety } from "../../importers/flags/decide-safety.js";
import { addressOfLine, fileOf } from "../../model/contract.js";
import { inferSafety, safetyClassOf } from "../../model/safety.js";
import {
  addHook,
  jsonAt,
  setGuardedField,
} from "../../typescript/revise/guarded-fields.js";
import {
  approvalSwitchOf,
  dropApproval,
  setRepoFlags,
} from "../../typescript/revise/repo-flags.js";
import { notShown, type Subject } from "../../typescript/revise/subject.js";
import { invalid } from "../../util/errors.js";
import { readAddContext } from "../add/add-context.js";
import { type Editor, specOf } from "./editor.js";
import { type EditOptions, flagsAmong } from "./options.js";

const HOOKS = {
  validate: "validateInput",
  permissions: "checkPermissions",
} as const;

/** The flags that were given, and those that follow from them. The rest stay as they are. */
function wantedFlags({ name, tool }: Editor, options: EditOptions) {
  const { readOnly, destructive, concurrencySafe } = options;
  // It refuses --read-only on a name that destroys.
  decideSafety(inferSafety(name), options);
  const isReadOnly = readOnly ?? (destructive ? false : undefined);
  const startsWriting = tool.isReadOnly === true && isReadOnly === false;
  return {
    isReadOnly,
    isDestructive:
      destructive ?? (readOnly && tool.isDestructive ? false : undefined),
    isConcurrencySafe:
      concurrencySafe ??
      (startsWriting && tool.isConcurrencySafe ? false : undefined),
  };
}

export async function editGuardedSafety(
  editor: Editor,
  options: EditOptions,
): Promise<void> {
  const { project, style } = editor;
  const wasDestructive = editor.tool.isDestructive;
  const fields = {
    ...wantedFlags(editor, options),
    maxResultChars: options.maxResultChars,
    timeoutMs: options.timeout,
  };
  for (const [key, value] of Object.entries(fields)) {
    const holds = (subject: Subject): boolean => jsonAt(subject, key) === value;
    if (value !== undefined && !holds(editor.subject))
      editor.apply(
        key,
        await setGuardedField(editor.subject, key, value),
        holds,
      );
  }

  for (const flag of ["validate", "permissions"] as const) {
    const key = HOOKS[flag];
    const holds = ({ tool }: Subject): boolean => key in tool.source.fields;
    if (!options[flag] || holds(editor.subject)) continue;
    const rendered = await renderTool(
      {
        ...specOf(editor.tool),
        name: "new_tool",
        inputSchema: {},
        [flag]: true,
      },
      { file: fileOf(editor.tool), runtimeDir: "." },
      style,
    );
    editor.apply(key, await addHook(editor.subject, key, rendered), holds);
  }

  // Asking for approval needs this release's runtime.
  if (editor.tool.isDestructive && !wasDestructive) {
    const addContext = await readAddContext(project, { register: false });
    await upgradeRuntime(addContext, addContext.layout.runtimeDir);
  }
}

export function assertRepoCanHonour(
  { name }: Editor,
  options: EditOptions,
): void {
  const flags = flagsAmong(options, [
    "concurrencySafe",
    "maxResultChars",
    "timeout",
    "validate",
    "permissions",
    "context",
    "allowIn",
    "approval",
  ]);
  if (flags.length === 0) return;
  throw invalid(
    "unsupported_flag",
    `${flags.join(", ")} ${flags.length > 1 ? "are" : "is"} for a guarded tool, on our runtime, and ${name} is in the repo's form.`,
    `Leave ${flags.length > 1 ? "them" : "it"} out.`,
  );
}

export async function editRepoSafety(
  editor: Editor,
  options: EditOptions,
): Promise<void> {
  const { subject, tool, name } = editor;
  const { readOnly, destructive } = options;
  if (!subject.cloning || (readOnly ?? destructive) === undefined) return;
  const asks = ({ cloning }: Subject): boolean =>
    cloning !== undefined && approvalSwitchOf(cloning) !== undefined;
  const missing = (now: Subject): string[] => {
    const { isReadOnly, isDestructive } = now.tool;
    const hasSwitch = now.cloning?.framework?.approvalSwitch !== undefined;
    const isDestroying =
      isDestructive ?? (isReadOnly ? false : hasSwitch ? asks(now) : undefined);
    return [
      ...(readOnly === undefined || readOnly === isReadOnly
        ? []
        : flagsAmong(options, ["readOnly"])),
      ...(destructive === undefined || destructive === isDestroying
        ? []
        : flagsAmong(options, ["destructive"])),
    ];
  };
  if (missing(subject).length === 0) return;

  const wanted = wantedFlags(editor, options);
  const isReadOnly = wanted.isReadOnly ?? safetyClassOf(tool) === "read-only";
  const isDestructive = wanted.isDestructive ?? tool.isDestructive ?? null;
  const spec = { ...subject.cloning.spec, isReadOnly, isDestructive };
  const what = "its safety flags";
  editor.apply(
    what,
    await setRepoFlags(subject, { ...subject.cloning, spec }),
    () => true,
  );
  const { cloning } = editor.subject;
  if (cloning && destructive === false)
    editor.apply(what, await dropApproval(editor.subject, cloning), () => true);

  const [flag] = missing(editor.subject);
  if (flag === undefined) return;
  const field = flag.includes("read") ? "isReadOnly" : "isDestructive";
  if (editor.tool[field] !== undefined)
    throw notShown(editor.subject, field, field);
  const rule = cloning && destructive === false && approvalSwitchOf(cloning);
  throw invalid(
    "unsupported_flag",
    rule
      ? `${name} has a rule of its own for ${rule.key}, at ${rule.at}, which ${flag} would lose.`
      : `${flag} has no place in ${name}: its form, at ${addressOfLine(tool.source.definition)}, has no field that declares it${destructive ? ", and no switch that asks before it runs" : ""}.`,
    flag === "--destructive" && tool.isReadOnly
      ? "Pass --no-read-only in its place, and see that your app asks."
      : "Leave it out, or make the change by hand.",
  );
}
