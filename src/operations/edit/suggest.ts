import type { AddOptions } from "../../importers/flags/options.js";
import { parseParam } from "../../importers/flags/param.js";
import { inventoryOf } from "../../inventory/inventory.js";
import {
  addressOfLine,
  fileOf,
  labelOf,
  type ProjectTool,
  type ToolOutline,
} from "../../model/contract.js";
import { pathOfText } from "../../model/param-path.js";
import { entriesOf } from "../../model/schema-nodes.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import type { Project } from "../../project/project.js";
import { differenceOf, findParam } from "../../typescript/revise/find-param.js";
import { refused } from "../../util/errors.js";
import { shellWord } from "../../util/text.js";
import { type EditOptions, flagsAmong } from "./options.js";

const BY_HAND = [
  "returns",
  "examples",
  "pagination",
  "responseFormat",
  "env",
  "prompt",
  "title",
  "set",
] as const;

/** The error of an `add` whose name is taken, with the `edit` command that does what was meant. */
export function toolExists(
  project: Project,
  taken: ToolOutline,
  spec: ToolSpec,
  options: AddOptions,
): Error {
  const tool = inventoryOf(project).tools.find(
    ({ name }) => name === taken.name,
  );
  const hints = tool ? hintsFor(project, tool, spec, options) : [];
  return refused(
    "tool_exists",
    `A tool named ${taken.name} already exists, at ${addressOfLine(taken.source.definition)}.`,
    [...hints, "For a new tool, choose another name."].join("\n"),
  );
}

function hintsFor(
  project: Project,
  tool: ProjectTool,
  spec: ToolSpec,
  options: AddOptions,
): string[] {
  const isOtherFramework =
    tool.form === "repo" &&
    (options.framework ?? tool.framework) !== tool.framework;
  const changes = changesOf(tool, spec, options);
  const usual =
    tool.form === "repo" ? tool.framework : project.config.framework;
  const { registerIn, framework = usual, context, allowIn, approval } = options;
  const place =
    !isOtherFramework && (registerIn !== undefined || framework !== usual)
      ? { framework: options.framework, registerIn, context, allowIn, approval }
      : {};
  const flags = wordsOf({ ...changes, ...place });
  const command = [
    `create-agent-tool edit ${shellWord(labelOf(tool))}`,
    ...flags,
    ...wordsOf({ cwd: options.cwd }),
  ];
  const byHand = flagsAmong(options, BY_HAND);
  return [
    flags.length > 0
      ? `To change it and keep its body:\n  ${command.join(" ")}`
      : `To change it, see create-agent-tool edit --help, or edit ${fileOf(tool)}.`,
    flags.length > 0 &&
      byHand.length > 0 &&
      `That leaves out ${byHand.join(", ")}: for a change there, edit ${fileOf(tool)}.`,
    isOtherFramework &&
      `It is written for ${tool.framework ?? "the repo's own code"}. Only a guarded tool serves several frameworks.`,
  ].filter((hint) => hint !== false);
}

/** What was given and is not so yet. What `add` would only infer is no request. */
function changesOf(tool: ProjectTool, spec: ToolSpec, options: AddOptions) {
  const unless = <T>(present: unknown, given: T): T | undefined =>
    given === present ? undefined : given;
  const given = options.params ?? [];
  const params = given.filter((text) => {
    const { name, ...param } = parseParam(text);
    const path = pathOfText(name);
    const found = findParam({ tool }, path);
    return !found || differenceOf({ tool }, found, { ...param, path });
  });
  // A command that repeats some parameters is taken to list them all.
  const removeParams =
    params.length < given.length
      ? entriesOf(tool.inputSchema?.properties)
          .map(([key]) => key)
          .filter(
            (key) => !Object.hasOwn(spec.inputSchema.properties ?? {}, key),
          )
      : [];
  const { fields } = tool.source;
  return {
    description: unless(tool.description, options.description),
    params,
    removeParams,
    readOnly: unless(tool.isReadOnly, options.readOnly),
    destructive: unless(tool.isDestructive, options.destructive),
    concurrencySafe: unless(tool.isConcurrencySafe, options.concurrencySafe),
    maxResultChars: unless(tool.maxResultChars, options.maxResultChars),
    timeout: options.timeout,
    validate: options.validate && !("validateInput" in fields),
    permissions: options.permissions && !("checkPermissions" in fields),
  };
}

type Given = { [Key in keyof EditOptions]?: EditOptions[Key] | undefined };

function wordsOf(options: Given): string[] {
  return (Object.keys(options) as (keyof Given)[]).flatMap((key) =>
    flagsAmong(options, [key]).flatMap((flag) =>
      [options[key]]
        .flat()
        .map((value) =>
          typeof value === "boolean"
            ? flag
            : `${flag} ${shellWord(String(value))}`,
        ),
    ),
  );
}
