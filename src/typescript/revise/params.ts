import { Node, SyntaxKind } from "ts-morph";
import { isUnknown, labelOf } from "../../model/contract.js";
import type { JsonSchema } from "../../model/json-schema.js";
import { type FoundParam, textOfPath } from "../../model/param-path.js";
import type { PathStep } from "../../model/param-path.js";
import { refused } from "../../util/errors.js";
import { literal } from "../../util/literal.js";
import { newSchema, notationOf } from "../clone/fill-schema.js";
import { type Notation, printSchema } from "../clone/print-schema.js";
import { addMember, mainHolder } from "../clone/put-field.js";
import type { Edit } from "../edit/splice.js";
import { slotFor } from "../footprint/slots.js";
import { valueBehind } from "../modules/bindings.js";
import {
  descendantsOf,
  isFunction,
  keyOf,
  propertyOf,
  rootOf,
  stringOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { declarationOf, importedBy } from "../syntax/scope.js";
import { lineOf, spanOf } from "../syntax/span.js";
import { findParam, type ParamChange } from "./find-param.js";
import {
  addMembers,
  removeMembers,
  replaceMember,
  replaceValue,
} from "./members.js";
import { Recorder } from "./recorder.js";
import { type SchemaSite, siteOf } from "./schema-site.js";
import {
  memberAt,
  notShown,
  type Revision,
  type Subject,
  valuesOf,
} from "./subject.js";
import { type Ending, reviseEnding } from "./zod-ending.js";

/** Adds a parameter or replaces one. With an `ending`, its type stays. */
export async function putParam(
  subject: Subject,
  change: ParamChange,
  ending?: Ending,
): Promise<Revision> {
  const { style, cloning } = subject;
  const { path, isRequired } = change;
  if (cloning && valuesOf(subject, "inputSchema").length === 0)
    return addSchema(subject, new Recorder(cloning), change);
  const site = siteAbove(subject, path);
  const recorder = cloning && new Recorder(cloning);
  const notation = recorder
    ? notationOf(recorder.cloning, site.schema)
    : guardedNotation(site);
  const found = findParam(subject, path);
  const member = found && memberOf(subject, found, path);
  const name = path.at(-1)?.name ?? "";
  const isStrict = "isStrict" in notation && notation.isStrict;
  const codeOf = (schema: JsonSchema): string =>
    printField(name, schema, isRequired, notation);

  const edits: Edit[] = [];
  if (!member) {
    const code = codeOf(change.schema);
    edits.push(
      await (site.fields
        ? addMembers(site.fields, [code], style)
        : addMembers(site.schema, [`properties: {\n${code}}`], style)),
    );
  } else if (!ending)
    edits.push(await replaceMember(member, codeOf(change.schema), style));
  else if ("dialect" in notation)
    edits.push(
      await reviseEnding(member, ending, notation.dialect.isStrict, style),
    );
  else {
    const text = descriptionIn(member);
    const isOnlyRequired =
      site.keywords !== undefined &&
      !isStrict &&
      ending.need?.default === undefined &&
      found.schema.default === undefined;
    const staysAsWritten =
      (!ending.need || isOnlyRequired) &&
      (ending.description === undefined || text !== undefined);
    if (!staysAsWritten) {
      const schema = withKeywordsOf(subject, found, change);
      edits.push(await replaceMember(member, codeOf(schema), style));
    } else if (text && ending.description !== undefined)
      edits.push(await replaceValue(text, ending.description, style));
  }
  // A second member for the same object has to wait until the first is in.
  if (site.fields)
    edits.push(
      ...(await setRequired(subject, site, name, isRequired || isStrict)),
    );
  const at = member ?? site.fields ?? site.schema;
  if (recorder && !ending) edits.push(...(await recorder.imports(at, style)));
  return { edits, at };
}

export async function removeParam(
  subject: Subject,
  found: FoundParam,
  path: readonly PathStep[],
): Promise<Revision> {
  const member = memberOf(subject, found, path);
  const name = path.at(-1)?.name ?? "";
  const site = siteAbove(subject, path);
  return {
    edits: [
      ...removeMembers([member]),
      ...(await setRequired(subject, site, name, false)),
    ],
    at: member,
  };
}

function memberOf(
  subject: Subject,
  { pointer }: FoundParam,
  path: readonly PathStep[],
): Node {
  const member = memberAt(subject, pointer);
  if (member && Node.isObjectLiteralExpression(member.getParent()))
    return member;
  throw notShown(subject, `the parameter ${textOfPath(path)}`, pointer);
}

/** The object that holds, or is to hold, the last name of a path. */
function siteAbove(subject: Subject, path: readonly PathStep[]): SchemaSite {
  const above = path.slice(0, -1);
  const parent = findParam(subject, above);
  const [value] = parent
    ? [valueOf(memberOf(subject, parent, above))]
    : valuesOf(subject, "inputSchema");
  const site = value && siteOf(subject.project, value);
  if (site) return site;
  throw notShown(
    subject,
    parent ? `the fields of ${textOfPath(above)}` : "the parameters",
    value ? spanOf(valueBehind(subject.project, value)) : "inputSchema",
  );
}

function guardedNotation({ schema }: SchemaSite): Notation {
  const library = [schema, ...descendantsOf(schema, SyntaxKind.CallExpression)]
    .map(rootOf)
    .filter(Node.isIdentifier)
    .find((root) =>
      importedBy(declarationOf(root))?.specifier.startsWith("zod"),
    );
  const z = library?.getText() ?? "z";
  return { kind: "zod", dialect: { z, isZod3: false, isStrict: false } };
}

function printField(
  name: string,
  schema: JsonSchema,
  isRequired: boolean,
  notation: Notation,
): string {
  const whole = printSchema(
    {
      type: "object",
      properties: { [name]: schema },
      required: isRequired ? [name] : [],
    },
    notation.kind === "json" ? { ...notation, kind: "properties" } : notation,
  );
  return whole
    .slice(whole.indexOf("{") + 1, whole.lastIndexOf("}"))
    .trim()
    .replace(/,$/, "");
}

/** The description among a field's own keywords, in JSON Schema or in TypeBox's options. */
function descriptionIn(member: Node): Node | undefined {
  let node = unwrap(valueOf(member));
  while (Node.isCallExpression(node) && node.getArguments().length > 0)
    node = unwrap(node.getArguments().at(-1) ?? node);
  const text =
    Node.isObjectLiteralExpression(node) && propertyOf(node, "description");
  return text && !Node.isCallExpression(text) ? text : undefined;
}

/** The new parameter, with the old one's bounds and the like, which `--param` cannot say. */
function withKeywordsOf(
  subject: Subject,
  { schema, pointer }: FoundParam,
  change: ParamChange,
): JsonSchema {
  if (subject.tool.unknown.some((each) => each.startsWith(`${pointer}.`)))
    throw notShown(subject, `all of ${textOfPath(change.path)}`, pointer);
  const kept = Object.entries(schema).filter(
    ([keyword]) => !/^(default|anyOf|const|type|enum)$/.test(keyword),
  );
  const { description } = change.schema;
  return {
    ...change.schema,
    ...Object.fromEntries(kept),
    ...(description !== undefined && { description }),
  };
}

async function setRequired(
  { project, style }: Subject,
  { keywords }: SchemaSite,
  name: string,
  isRequired: boolean,
): Promise<Edit[]> {
  if (!keywords) return [];
  const written = propertyOf(keywords, "required");
  if (!written) {
    const after = keywords
      .getProperties()
      .find((each) => keyOf(each) === "properties");
    const code = `required: ${literal([name])}`;
    return isRequired ? [await addMembers(keywords, [code], style, after)] : [];
  }
  // One that is computed may follow by itself. The reading back shows whether it did.
  const list = valueBehind(project, written);
  if (!Node.isArrayLiteralExpression(list)) return [];
  const entries = list.getElements().filter((each) => stringOf(each) === name);
  if (!isRequired) return removeMembers(entries);
  return entries.length > 0
    ? []
    : [await addMembers(list, [literal(name)], style)];
}

/** Gives a first parameter to a tool that has no schema. */
async function addSchema(
  subject: Subject,
  recorder: Recorder,
  { path, schema, isRequired }: ParamChange,
): Promise<Revision> {
  const { cloning } = recorder;
  const { sibling, peers, framework } = cloning;
  const { project, tool, style } = subject;
  const holder = mainHolder(cloning);
  const hasParams = Object.keys(tool.inputSchema?.properties ?? {}).length > 0;
  if (isUnknown(tool, "inputSchema") || hasParams || Node.isSourceFile(holder))
    throw notShown(subject, "the parameters", "inputSchema");
  const slot = slotFor(sibling, "handler");
  const handler = slot && valueBehind(project, slot.value);
  if (
    framework?.id === "mcp" &&
    isFunction(handler) &&
    handler.getParameters()[0]
  )
    throw refused(
      "unsafe_edit",
      `${labelOf(tool)} has no schema, so its handler, at ${lineOf(handler)}, takes the request first. With one, it would get the input there.`,
      "Give it an empty schema and a first parameter for the input, then run this again.",
    );
  const name = path[0]?.name ?? "";
  addMember(
    cloning,
    peers.map((each) => slotFor(each, "inputSchema")?.key).find(Boolean) ??
      framework?.schemaKey ??
      "inputSchema",
    () =>
      newSchema(cloning, {
        type: "object",
        properties: { [name]: schema },
        required: isRequired ? [name] : [],
      }),
    slotFor(sibling, "description") ?? slotFor(sibling, "name"),
  );
  return {
    edits: [
      ...(await recorder.edits(style)),
      ...(await recorder.imports(holder, style)),
    ],
    at: holder,
  };
}
