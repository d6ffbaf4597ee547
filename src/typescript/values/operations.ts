import { Node, SyntaxKind } from "ts-morph";
import { orNothing } from "../../util/errors.js";
import { lastName } from "../syntax/nodes.js";
import { isZod } from "../zod/chain.js";
import type { Evaluator } from "./evaluator.js";
import {
  choiceOf,
  concatenated,
  constantOf,
  isNullish,
  type Lazy,
  literalValue,
  mapOptions,
  perhaps,
  type Scope,
  textIn,
  truthOf,
  UNKNOWN,
  type Value,
} from "./value.js";

/** The value of a literal, a template or an operator. Any other syntax is unknown. */
export function operation(
  evaluator: Evaluator,
  node: Node,
  scope: Scope,
): Value {
  const at = (inner: Node): Value => evaluator.evaluate(inner, scope);
  if (
    Node.isStringLiteral(node) ||
    Node.isNoSubstitutionTemplateLiteral(node) ||
    Node.isNumericLiteral(node)
  )
    return literalValue(node.getLiteralValue(), node);
  if (Node.isTrueLiteral(node) || Node.isFalseLiteral(node))
    return literalValue(node.getLiteralValue());
  if (Node.isNullLiteral(node)) return literalValue(null);
  if (Node.isRegularExpressionLiteral(node)) return regexValue(node.getText());
  if (Node.isTemplateExpression(node)) {
    const spans = node
      .getTemplateSpans()
      .flatMap((span) => [
        at(span.getExpression()),
        literalValue(span.getLiteral().getLiteralText()),
      ]);
    return concatenated(
      [literalValue(node.getHead().getLiteralText()), ...spans],
      node,
    );
  }
  if (Node.isTaggedTemplateExpression(node))
    return tagged(lastName(node.getTag()) ?? "", at(node.getTemplate()));
  if (Node.isConditionalExpression(node)) {
    const truth = truthOf(evaluator.condition(node.getCondition(), scope));
    return choiceOf([
      ...(truth === false ? [] : [at(node.getWhenTrue())]),
      ...(truth ? [] : [at(node.getWhenFalse())]),
    ]);
  }
  if (Node.isTypeOfExpression(node))
    return mapOptions(at(node.getExpression()), typeOf);
  if (Node.isPrefixUnaryExpression(node)) {
    const operand = at(node.getOperand());
    const [truth, number] = [truthOf(operand), constantOf(operand)];
    if (
      node.getOperatorToken() === SyntaxKind.ExclamationToken &&
      truth !== undefined
    )
      return literalValue(!truth);
    return node.getOperatorToken() === SyntaxKind.MinusToken &&
      typeof number === "number"
      ? literalValue(-number)
      : UNKNOWN;
  }
  if (!Node.isBinaryExpression(node)) return UNKNOWN;
  return node.getOperatorToken().getText() === "+"
    ? sum(termsOf(node).map(at), node)
    : binary(
        node.getOperatorToken().getText(),
        at(node.getLeft()),
        evaluator.later(node.getRight(), scope),
      );
}

/** A long description is a deep tree of `+`, so it is walked without recursion. */
function termsOf(sum: Node): Node[] {
  const terms: Node[] = [];
  let left = sum;
  for (
    ;
    Node.isBinaryExpression(left) && left.getOperatorToken().getText() === "+";
    left = left.getLeft()
  )
    terms.unshift(left.getRight());
  return [left, ...terms];
}

function sum(terms: Value[], node: Node): Value {
  const numbers = terms
    .map(constantOf)
    .filter((each) => typeof each === "number");
  if (numbers.length === terms.length)
    return literalValue(numbers.reduce((a, b) => a + b));
  return terms.some(textIn) ? concatenated(terms, node) : UNKNOWN;
}

const ARITHMETIC: Record<string, (a: number, b: number) => number | boolean> = {
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
  ">": (a, b) => a > b,
  "<": (a, b) => a < b,
};

function binary(operator: string, left: Value, right: Lazy): Value {
  if (operator === "&&") {
    return mapOptions(left, (each) => {
      const truth = truthOf(each);
      if (truth !== undefined) return truth ? right() : each;
      return perhaps(right());
    });
  }
  if (operator === "in") {
    const [key, object] = [constantOf(left), right()];
    return key !== undefined &&
      object.kind === "object" &&
      !object.isPartial &&
      !object.base
      ? literalValue(object.members.has(String(key)))
      : UNKNOWN;
  }
  if (operator === "||" || operator === "??") {
    return mapOptions(left, (each) => {
      if (each.kind === "opaque")
        return isZod(each) ? each : choiceOf([each, right()]);
      return (operator === "??" ? isNullish(each) : truthOf(each) === false)
        ? right()
        : each;
    });
  }
  if (/^[=!]==?$/.test(operator)) {
    const isSame = areEqual(left, right(), operator.length === 2);
    return isSame === undefined
      ? UNKNOWN
      : literalValue(isSame === operator.startsWith("="));
  }
  const compute = ARITHMETIC[operator];
  const [a, b] = compute ? [constantOf(left), constantOf(right())] : [];
  return compute && typeof a === "number" && typeof b === "number"
    ? literalValue(compute(a, b))
    : UNKNOWN;
}

export function areEqual(
  a: Value,
  b: Value,
  isLoose = false,
): boolean | undefined {
  if (
    a.kind === "choice" &&
    a.options.every((each) => areEqual(each, b, isLoose) === false)
  )
    return false;
  if (
    [a, b].some((each) => each.kind === "choice" || truthOf(each) === undefined)
  )
    return undefined;
  if (a.kind !== "literal" || b.kind !== "literal")
    return a.kind === b.kind ? undefined : false;
  return a.value === b.value || (isLoose && isNullish(a) && isNullish(b));
}

function typeOf(value: Value): Value {
  if (value.kind === "opaque") return UNKNOWN;
  if (value.kind === "literal") return literalValue(typeof value.value);
  return literalValue(
    value.kind === "function" || value.kind === "class" ? "function" : "object",
  );
}

function regexValue(code: string): Value {
  const end = code.lastIndexOf("/");
  // It may be written for a newer Node than this one.
  const pattern = orNothing(
    () => new RegExp(code.slice(1, end), code.slice(end + 1)),
    SyntaxError,
  );
  return pattern ? literalValue(pattern) : UNKNOWN;
}

/** Text that went through a tag or a helper. Only those that strip indentation are known. */
export function tagged(name: string, value: Value): Value {
  const text = textIn(value);
  if (!text) return UNKNOWN;
  if (!/^((de|out|un)dent|stripIndents?)$/.test(name))
    return { ...text, isPartial: true };
  const indents = text.value.match(/(?<=\n)[ \t]+(?=\S)/g) ?? [""];
  const least = indents.reduce(
    (shortest, { length }) => Math.min(shortest, length),
    Infinity,
  );
  return {
    ...text,
    value: text.value
      .replace(new RegExp(`^[ \\t]{0,${least}}`, "gm"), "")
      .trim(),
  };
}
