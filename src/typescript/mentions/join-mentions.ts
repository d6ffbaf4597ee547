import {
  Node,
  type ObjectLiteralExpression,
  SyntaxKind,
  type UnionTypeNode,
} from "ts-morph";
import { capitalize, words } from "../../model/name.js";
import { literal, propertyKey } from "../../util/literal.js";
import { eolIn, indentAt } from "../../util/text.js";
import type { Registrant } from "../edit/entry.js";
import { insertEntries } from "../edit/insert-entries.js";
import type { Edit } from "../edit/splice.js";
import type { Style } from "../style/style.js";
import {
  computedKeyOf,
  keyOf,
  propertyOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import type { Mention } from "./mention.js";
import type { NameTable } from "./name-table.js";

/** Adds tools' names to a list, table or union, as the siblings stand there. */
export async function joinMention(
  mention: Mention,
  tools: readonly Registrant[],
  table: NameTable | undefined,
  style: Style,
): Promise<Edit[]> {
  const nameLike = (model: Node | undefined, name: string): string =>
    table && Node.isPropertyAccessExpression(model)
      ? table.reference(name, model.getExpression().getText())
      : literal(name);

  if (mention.kind === "union") return [joinUnion(mention.node, tools)];
  if (mention.kind === "table") {
    const last = mention.node.getProperties().at(-1);
    const model = last && computedKeyOf(last);
    const rows = tools.map((tool) => ({
      code: `${model ? `[${nameLike(model, tool.name)}]` : propertyKey(tool.name)}: ${rowFor(tool, mention.node)}`,
      sortKey: tool.name,
    }));
    return [await insertEntries(mention.node, rows, style)];
  }
  if (mention.kind !== "active" && mention.kind !== "allowlist") return [];
  const prefix = mention.kind === "allowlist" ? mention.prefix : "";
  const model = mention.node.getElements().at(-1);
  const names = tools.map(({ name }) => ({
    code: nameLike(model, prefix + name),
    sortKey: prefix + name,
  }));
  return [await insertEntries(mention.node, names, style)];
}

export function joinUnion(
  union: UnionTypeNode,
  tools: readonly { name: string }[],
): Edit {
  const text = union.getSourceFile().getFullText();
  const end = union.getEnd();
  const mark = union.getText().includes("'") ? "'" : '"';
  const gap = union.getText().includes("\n")
    ? eolIn(text, end) + indentAt(text, end)
    : " ";
  const added = tools
    .map(({ name }) => `${gap}| ${mark}${name}${mark}`)
    .join("");
  return {
    container: union,
    splices: [{ start: end, text: added }],
    added: tools.length,
  };
}

export const SWITCH = /^(is)?(enabled|active|default|on)(bydefault)?$/i;

/** A row like the first, with the fields that every row has, and switched on. */
function rowFor(tool: Registrant, table: ObjectLiteralExpression): string {
  const values = table.getProperties().map((member) => unwrap(valueOf(member)));
  const rows = values.filter(Node.isObjectLiteralExpression);
  const [first] = rows;
  if (!first)
    return values.some((each) => each.isKind(SyntaxKind.FalseKeyword))
      ? "true"
      : (values[0]?.getText() ?? "true");

  const fields = first.getProperties().flatMap((member) => {
    const key = keyOf(member);
    if (key === undefined || !rows.every((row) => propertyOf(row, key)))
      return [];
    const value = valueOf(member).getText();
    const isRowKey =
      value.slice(1, -1) ===
      keyOf(first.getFirstAncestorByKindOrThrow(SyntaxKind.PropertyAssignment));
    const title = capitalize(words(tool.name).join(" "));
    if (isRowKey) return [`${propertyKey(key)}: ${literal(tool.name)}`];
    if (/^(name|title|label|displayName)$/.test(key))
      return [`${key}: ${literal(title)}`];
    if (/^(description|summary)$/.test(key))
      return [`${key}: ${literal(tool.description ?? title)}`];
    return [
      `${propertyKey(key)}: ${SWITCH.test(key) && value === "false" ? "true" : value}`,
    ];
  });
  return `{${first.getText().includes("\n") ? "\n" : " "}${fields.join(", ")} }`;
}
