import { contradiction } from "../../importers/flags/check-options.js";
import { exampleIn } from "../../importers/flags/examples.js";
import { parseFields } from "../../importers/flags/nest.js";
import {
  objectOf,
  type Param,
  paramsOf,
  parseParam,
} from "../../importers/flags/param.js";
import { requiredSample } from "../../importers/json-schema/sample.js";
import { addressOfLine, isUnknown, spanOfField } from "../../model/contract.js";
import type { JsonSchema } from "../../model/json-schema.js";
import {
  pathOfText,
  pathsIn,
  type PathStep,
  textOfPath,
  typeKeyOf,
} from "../../model/param-path.js";
import { applyEdits } from "../../typescript/edit/splice.js";
import { mendExamples } from "../../typescript/revise/examples.js";
import {
  differenceOf,
  findParam,
  ownSchemaOf,
  type ParamChange,
} from "../../typescript/revise/find-param.js";
import { removeMembers } from "../../typescript/revise/members.js";
import { putParam, removeParam } from "../../typescript/revise/params.js";
import { notShown, type Subject } from "../../typescript/revise/subject.js";
import { idleBindingsOf } from "../../typescript/revise/uses.js";
import { invalid } from "../../util/errors.js";
import { nearest, quote, someOf } from "../../util/text.js";
import type { Editor } from "./editor.js";
import type { EditOptions } from "./options.js";

/** A change that the tool's own code may have to follow. */
export interface ParamEvent {
  kind: "added" | "removed" | "retyped" | "optional";
  path: PathStep[];
  isRequired?: boolean;
}

/** Removes parameters, then adds and replaces. */
export async function editParams(
  editor: Editor,
  { params = [], removeParams = [] }: EditOptions,
): Promise<ParamEvent[]> {
  const { wrapper } = ownSchemaOf(editor.subject);
  // `list` shows the key that a registration puts every parameter under.
  const own = (text: string): string =>
    wrapper && text.startsWith(`${wrapper}.`)
      ? text.slice(wrapper.length + 1)
      : text;
  const given = new Set(params.map((text) => parseParam(own(text)).name));
  const removed = removeParams.map(own);
  const both = removed.find((name) =>
    [...given].some((each) =>
      `${each}.`.replace("[]", "").startsWith(`${name}.`),
    ),
  );
  if (both !== undefined)
    throw contradiction(`--remove-param ${both}`, "--param");
  const fields = parseFields(params.map(own), "parameter");

  const events: ParamEvent[] = [];
  for (const name of removed) events.push(...(await remove(editor, name)));
  for (const change of changesOf(editor.subject, fields, given, []))
    events.push(...(await put(editor, change)));
  return events;
}

/** A new parent comes whole. One that is there keeps its other fields. */
function changesOf(
  subject: Subject,
  fields: readonly Param[],
  given: ReadonlySet<string>,
  above: readonly PathStep[],
): ParamChange[] {
  return fields.flatMap(({ name, schema, isRequired }) => {
    const path = [...above, { name, isList: false }];
    const change = { path, schema, isRequired };
    const found = findParam(subject, path);
    const { properties } = schema.items ?? schema;
    if (!found || !properties) return change;
    const isGiven = given.has(textOfPath(path));
    if (typeKeyOf(found.schema) !== typeKeyOf({ ...schema })) {
      if (isGiven) return change;
      const type = schema.items ? "object[]" : "object";
      throw invalid(
        "invalid_param",
        `${textOfPath(path)} is not ${schema.items ? "a list of objects" : "an object"}, as far as source shows.`,
        `Write a field of an object as a.b, and of a list as a[].b. To replace it, also pass --param "${textOfPath(path)}:${type}".`,
      );
    }
    const inner = paramsOf(schema.items ?? schema);
    const step = { name, isList: schema.items !== undefined };
    return [
      ...changesOf(subject, inner, given, [...above, step]),
      ...(isGiven ? [change] : []),
    ];
  });
}

async function put(editor: Editor, change: ParamChange): Promise<ParamEvent[]> {
  const { subject } = editor;
  const { path, isRequired } = change;
  const what = `the parameter ${textOfPath(path)}`;
  const found = findParam(subject, path);
  if (found && isUnknown(subject.tool, found.pointer))
    throw notShown(subject, what, found.pointer);
  const difference = found && differenceOf(subject, found, change);
  if (found && !difference) return [];

  const kept = found?.schema.description;
  const schema: JsonSchema =
    difference === "type" && typeof kept === "string"
      ? { description: kept, ...change.schema }
      : change.schema;
  const ending = difference === "type" ? undefined : difference;
  editor.apply(
    found ? what : "its parameters",
    await putParam(subject, { ...change, schema }, ending),
    (after) => {
      const now = findParam(after, path);
      return now !== undefined && !differenceOf(after, now, change);
    },
  );
  if (!subject.cloning) await fitExamples(editor, path);

  if (!found) return [{ kind: "added", path, isRequired }];
  if (!ending) return [{ kind: "retyped", path }];
  const mayBeAbsent = ending.need && !isRequired && !("default" in schema);
  return mayBeAbsent ? [{ kind: "optional", path }] : [];
}

/** A guarded tool's examples are typed and tested, so they must go on fitting its schema. */
async function fitExamples(editor: Editor, path: PathStep[]): Promise<void> {
  const { subject, project } = editor;
  const found = findParam(subject, path);
  if (!found) return;
  const schema = found.schema as JsonSchema;
  const name = path.at(-1)?.name ?? "";
  const given = exampleIn(schema);
  const sample = requiredSample(objectOf([{ name, schema, isRequired: true }]));
  const value: unknown = given ?? Object.values(sample ?? {})[0];
  if (value === undefined) return;
  const edits = await mendExamples(subject, path, {
    value,
    schema,
    isRequired: found.isRequired,
  });
  applyEdits(project, edits);
  if (edits.length > 0 && given === undefined)
    editor.notes.push(
      `Its examples, at ${addressOfLine(spanOfField(editor.tool.source, "examples"))}, have a made-up value for ${textOfPath(path)}. Put in a real one.`,
    );
}

async function remove(editor: Editor, text: string): Promise<ParamEvent[]> {
  const { subject, project } = editor;
  const root = ownSchemaOf(subject);
  // A hand-written name may hold a dot.
  const whole = [{ name: text, isList: false }];
  const path = findParam(subject, whole) ? whole : pathOfText(text);
  const what = `the parameter ${text}`;
  const found = findParam(subject, path);
  if (!found) {
    const { pointer } = findParam(subject, path.slice(0, -1)) ?? root;
    if (isUnknown(subject.tool, pointer, `${pointer}.properties`))
      throw notShown(subject, what, pointer);
    const all = pathsIn(root.schema);
    const guess = nearest(text, all);
    throw invalid(
      "unknown_param",
      `${editor.name} has no parameter ${quote(text)} to remove.`,
      guess ? `Did you mean ${guess}?` : `It has ${someOf(all, 12) || "none"}.`,
    );
  }
  editor.apply(
    what,
    await removeParam(subject, found, path),
    (after) => !findParam(after, path),
  );
  if (!subject.cloning)
    applyEdits(project, await mendExamples(editor.subject, path));
  const idle = editor.handlers.own.flatMap((each) =>
    idleBindingsOf(each, text),
  );
  applyEdits(project, removeMembers(idle));
  return [{ kind: "removed", path }];
}
