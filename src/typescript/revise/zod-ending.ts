import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import type { JsonSchema } from "../../model/json-schema.js";
import { literal } from "../../util/literal.js";
import type { Edit, Splice } from "../edit/splice.js";
import type { Style } from "../style/style.js";
import { lastName, valueOf } from "../syntax/nodes.js";
import { inline, inPlace } from "./members.js";

/** What is to differ in a parameter that keeps its type. */
export interface Ending {
  description?: string | undefined;
  need?: { isRequired: boolean; default: JsonSchema["default"] } | undefined;
}

/** Changes the `.optional()`, `.default()` and `.describe()` of a zod field, and keeps its checks. */
export async function reviseEnding(
  member: Node,
  { description, need }: Ending,
  isStrict: boolean,
  style: Style,
): Promise<Edit> {
  const value = valueOf(member);
  const calls = methodCallsOf(value);
  const named = (pattern: RegExp): CallExpression[] =>
    calls.filter((call) => pattern.test(lastName(call.getExpression()) ?? ""));
  const code = (given: unknown): Promise<string> =>
    inline(literal(given), member, style);
  const [describe] = named(/^describe$/);
  const splices: Splice[] = Node.isShorthandPropertyAssignment(member)
    ? [{ start: member.getStart(), text: `${member.getName()}: ` }]
    : [];

  if (need) {
    const optional =
      isStrict && named(/^null(able|ish)$/).length === 0
        ? ".nullable().optional()"
        : ".optional()";
    const text =
      need.default === undefined
        ? need.isRequired
          ? ""
          : optional
        : `.default(${await code(need.default)})`;
    const end =
      describe === calls[0] && describe ? receiverOf(describe) : value;
    for (const call of named(/^(optional|default|prefault|nullish)$/))
      splices.push({
        start: receiverOf(call).getEnd(),
        end: call.getEnd(),
        text: named(/^nullish$/).includes(call) ? ".nullable()" : "",
      });
    splices.push({ start: end.getEnd(), text });
  }
  const [written] = describe?.getArguments() ?? [];
  if (description !== undefined)
    splices.push(
      written
        ? {
            start: written.getStart(),
            end: written.getEnd(),
            text: await code(description),
          }
        : {
            start: value.getEnd(),
            text: `.describe(${await code(description)})`,
          },
    );
  return inPlace(member, ...splices);
}

/** The calls of `a.b().c()`, the last first. In `z.optional(x)`, `optional` is no method. */
function methodCallsOf(node: Node): CallExpression[] {
  const isMethodCall =
    Node.isCallExpression(node) &&
    Node.isPropertyAccessExpression(node.getExpression()) &&
    !(
      lastName(node.getExpression()) === "optional" &&
      node.getArguments().length > 0
    );
  return isMethodCall ? [node, ...methodCallsOf(receiverOf(node))] : [];
}

function receiverOf(call: CallExpression): Node {
  return call
    .getExpressionIfKindOrThrow(SyntaxKind.PropertyAccessExpression)
    .getExpression();
}
