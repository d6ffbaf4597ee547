import { Node, type SourceFile, SyntaxKind, type ts } from "ts-morph";
import type { Project } from "../../project/project.js";
import { ownExportsOf } from "../modules/exports.js";
import {
  declaredName,
  descendantsOf,
  holderOf,
  type Invocation,
  invocationsWhere,
  isInvocation,
  keyOf,
  lastName,
  propertyOf,
  stringOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { readThroughCallers } from "../values/callers.js";
import { evaluatorOf } from "../values/evaluator.js";
import { constantOf, type Scope, textIn, type Value } from "../values/value.js";
import {
  type Field,
  type Fields,
  fieldsOfArguments,
  fieldsOfObject,
  isKeyOf,
} from "./fields.js";
import { inheritedBy, matchOf } from "./patterns.js";
import {
  hasExactName,
  importedFrameworks,
  isParticular,
  type Reading,
  readingOf,
} from "./reading.js";
import { isObjectSchema } from "./schemas.js";

const ABOUT_TOOLS = /tool(?!tip|bar|box)|mcp|function_?(decl|def|call|schema)/i;
// These have a name, a description and a schema too.
const LOOK_ALIKE =
  /prompt|resource|command|flow$|flows\b|step|scorer|evaluator|middleware|json_?schema|format|output|object$|field|form$|route|endpoint|component|widget|plugin|event|migration|agent$/i;
const SURE_SCHEMA_KEY = /^(get)?(input_?schema|parametersJsonSchema)$/i;
const TOOL_NAME = /^[\w.:/…-]{1,128}$/;
const OTHER_KEYS = ["uri", "uriTemplate", "mimeType", "messages"];

/** Tools in the repo's own helper, base class, descriptors or modules: whatever has the parts of one. */
export function readShapes(
  project: Project,
  file: SourceFile,
  known: ReadonlySet<Node>,
): Reading[] {
  const evaluator = evaluatorOf(project);
  const read = (
    node: Node,
    fieldsIn: (scope: Scope) => Fields | undefined,
  ): Reading[] => {
    const verdict = verdictOnLabels(node);
    if (verdict === "other") return [];
    return readThroughCallers(
      project,
      node,
      ({ scope, calls }) => {
        const fields = fieldsIn(scope);
        return (
          fields && {
            ...readingOf(fields, node),
            calls,
            isKeyed: !fields.values.name && !fields.hidden.includes("name"),
          }
        );
      },
      (reading) =>
        !reading?.fields.values.description ||
        reading.isKeyed ||
        hasExactName(reading),
    ).flatMap((reading) =>
      reading && isToolShaped(project, reading, verdict) ? [reading] : [],
    );
  };
  const fieldsOf = (value: Value): Fields | undefined =>
    value.kind === "object" &&
    !OTHER_KEYS.some((key) => value.members.has(key)) &&
    !LOOK_ALIKE.test(String(constantOf(value.members.get("type")?.get())))
      ? fieldsOfObject(evaluator, value)
      : undefined;

  const objects = descendantsOf(
    file,
    SyntaxKind.ObjectLiteralExpression,
    mayBeDefinition,
  )
    .filter((object) => !known.has(object))
    .flatMap((node) =>
      read(node, (scope) => fieldsOf(evaluator.evaluate(node, scope))),
    );
  const classes = descendantsOf(file, SyntaxKind.ClassDeclaration)
    .filter((node) => !node.isAbstract())
    .flatMap((node) => read(node, () => fieldsOf(evaluator.anyInstance(node))))
    .map((reading) =>
      Node.isClassDeclaration(reading.node)
        ? {
            ...reading,
            ...inheritedBy(project, evaluator.anyInstance(reading.node)),
          }
        : reading,
    );
  const calls = invocationsWhere(file, mayTakeFields)
    .filter((call) => mayBePositional(project, call))
    .flatMap((call) =>
      read(call, (scope) =>
        fieldsOfArguments(evaluator, evaluator.argumentsOf(call, scope)),
      ),
    );
  const { named } = ownExportsOf(file);
  const isModule = !named.get("default") || !ownExportsOf(file).isCommonJs;
  const modules =
    isModule && (named.has("description") || named.has("metadata"))
      ? read(file, () => fieldsOf(evaluator.module(file)))
      : [];
  return [...modules, ...classes, ...calls, ...objects];
}

/** A cheap test on keys alone. */
function mayBeDefinition(object: ts.Node): boolean {
  const { properties } = object as ts.ObjectLiteralExpression;
  if (properties.length < 2) return false;
  const keys = properties.map(({ name }) =>
    name && "text" in name ? name.text : undefined,
  );
  const has = (field: Field): boolean =>
    keys.some((key) => isKeyOf(field, key));
  const signs = [
    has("name"),
    has("description"),
    has("inputSchema") || has("handler"),
    properties.some(({ kind }) => kind === SyntaxKind.SpreadAssignment),
  ];
  return (
    signs.filter(Boolean).length >= 2 &&
    (signs[2] === true || signs[3] === true || keys.includes("annotations"))
  );
}

function mayTakeFields(name: string, { length }: readonly ts.Node[]): boolean {
  return (
    (length > 1 && ABOUT_TOOLS.test(name)) ||
    (length > 2 && /^(register|define|add|create)$/.test(name))
  );
}

/** As in `defineTool("name", "What it does", schema, handler)`. */
function mayBePositional(project: Project, call: Invocation): boolean {
  const evaluator = evaluatorOf(project);
  const [first] = call.getArguments();
  evaluator.refill();
  return (
    textIn(evaluator.evaluate(first)) !== undefined &&
    !matchOf(project, evaluator.evaluate(call.getExpression()))
  );
}

type Verdict = "tool" | "other" | undefined;

/** What the code around a definition calls it: its helper, base class, type or key. The nearest decides. */
function verdictOnLabels(node: Node): Verdict {
  for (const outer of [node, ...node.getAncestors()]) {
    const labels = [
      isInvocation(outer) && lastName(outer.getExpression()),
      Node.isClassDeclaration(outer) &&
        outer === node &&
        outer
          .getHeritageClauses()
          .map((each) => each.getText().replace(/<[^]*>/, ""))
          .join(" "),
      Node.isTyped(outer) &&
        outer
          .getTypeNode()
          ?.getText()
          .replace(/(?<!Array)<[^]*>|\[\]/g, ""),
      Node.isPropertyAssignment(outer) &&
        outer !== holderOf(node) &&
        keyOf(outer),
      Node.isPropertyAssignment(outer) &&
        /^(json_schema|(response_)?format)$/.test(outer.getName()) &&
        outer.getName(),
    ].filter((label) => typeof label === "string");
    if (labels.some((label) => /tool/i.test(label))) return "tool";
    if (labels.some((label) => LOOK_ALIKE.test(label))) return "other";
    if (labels.some((label) => ABOUT_TOOLS.test(label))) return "tool";
    if (
      Node.isStatement(outer) &&
      !Node.isReturnStatement(outer) &&
      !Node.isBlock(outer)
    )
      break;
  }
  return undefined;
}

/** What its variable, its functions and its folders are called. The nearest decides. */
function verdictOnNames(node: Node): Verdict {
  const declared = [node, ...node.getAncestors()].flatMap(
    (each) =>
      (Node.isClassDeclaration(each) ? each.getName() : declaredName(each)) ??
      [],
  );
  const names = [...declared, ...pathOf(node).split("/").reverse()];
  // In the singular it is more often the tool's subject, as in `getPrompt`.
  const telling = names.find(
    (name) =>
      ABOUT_TOOLS.test(name) ||
      /(prompt|resource|command|flow|field|route)s(\.\w+)?$/i.test(name),
  );
  if (telling === undefined) return undefined;
  return /tool/i.test(telling) || !LOOK_ALIKE.test(telling) ? "tool" : "other";
}

function isToolShaped(
  project: Project,
  reading: Reading,
  labelled: Verdict,
): boolean {
  const { name, node, fields } = reading;
  const { description, inputSchema, handler, isReadOnly, isDestructive } =
    fields.values;
  if (
    !description ||
    !isParticular(reading) ||
    (name && !TOOL_NAME.test(name.value))
  )
    return false;
  const hasSureKey =
    SURE_SCHEMA_KEY.test(inputSchema?.key ?? "") ||
    /Hint$/.test((isReadOnly ?? isDestructive)?.key ?? "");
  const hasSchema =
    inputSchema !== undefined &&
    (hasSureKey || isObjectSchema(inputSchema.value));
  const verdict =
    labelled ?? (isMarkedAsFunction(node) ? "tool" : verdictOnNames(node));
  if (!fields.values.name)
    return (
      verdict === "tool" &&
      hasSchema &&
      handler !== undefined &&
      !Node.isClassDeclaration(node)
    );
  if (labelled === "tool" && handler?.value.kind === "function") return true;
  if (!hasSchema && !hasSureKey) return false;
  if (verdict === "tool") return true;
  return (
    (hasSureKey || (!verdict && isRawDefinition(fields))) &&
    importedFrameworks(project).length > 0
  );
}

/** As in `{ type: "function", name }` and `{ type: "function", function: { name } }`. */
function isMarkedAsFunction(node: Node): boolean {
  const marked = [node, holderOf(node)?.getParent()].filter(
    Node.isObjectLiteralExpression,
  );
  return marked.some(
    (object) => stringOf(propertyOf(object, "type")) === "function",
  );
}

/** Providers take `{ name, description, parameters }`, with JSON Schema, and nothing else is written so. */
function isRawDefinition({ values: { name, inputSchema } }: Fields): boolean {
  const schema = inputSchema?.value;
  return (
    name?.key === "name" &&
    inputSchema?.key === "parameters" &&
    schema?.kind === "object" &&
    schema.members.has("properties")
  );
}
