import { Node, SyntaxKind } from "ts-morph";
import { entriesOf } from "../../model/schema-nodes.js";
import { remembered } from "../../util/collections.js";
import {
  describesTool,
  type Field,
  FIELDS,
  isKeyOf,
  partOfKey,
} from "../definitions/fields.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { isObjectSchema, readSchema } from "../definitions/schemas.js";
import { declarationBehind, heldBy, valueBehind } from "../modules/bindings.js";
import { ownExportsOf } from "../modules/exports.js";
import {
  holderOf,
  isAssignment,
  isFunction,
  isInvocation,
  isSpread,
  isWithin,
  keyOf,
  lastName,
  returnsOf,
  rootOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { evaluatorOf } from "../values/evaluator.js";
import { textIn, type Value } from "../values/value.js";
import type { Footprint } from "./footprint.js";

/** One field of a definition, as it is written. */
export interface Slot {
  /** An argument goes by its parameter's name, and a spread by its text. */
  key: string;
  /** None for a field of the repo's own. */
  field: Field | undefined;
  member: Node;
  value: Node;
}

/** An object, class, call or module that holds slots. */
interface Holder {
  node: Node;
  /** The member that it is the value of. */
  member: Node | undefined;
  kind: HolderKind;
}

/** `own` is an object of the repo's, such as `_meta`, that holds authority. */
type HolderKind = "definition" | "hints" | "own";

export interface Slots {
  all: Slot[];
  holders: Holder[];
  /** A framework's call elsewhere that registers it, and may give fields of its own. */
  registration: Node | undefined;
  /** The outermost call, or else the definition. */
  root: Node;
  /** The helper or base class that it is made with. */
  maker: string;
}

export const AUTHORITY =
  /scope|role|permission|access|operation|privilege|risk|auth|capabilit|^(method|mode|kind|level|effect)$/i;

const read = new WeakMap<Footprint, Slots>();

export function slotsOf(footprint: Footprint): Slots {
  return remembered(read, footprint, () => new SlotReader(footprint).read());
}

export function slotFor(footprint: Footprint, field: Field): Slot | undefined {
  return slotsOf(footprint).all.find((slot) => slot.field === field);
}

/** Whether every tool has a field, so that their type may need it. A spread may hold any. */
export function allHave(
  tools: readonly Footprint[],
  isField: (slot: Slot) => boolean,
): boolean {
  return tools.every((tool) =>
    slotsOf(tool).all.some((slot) => isField(slot) || isSpread(slot.member)),
  );
}

/** Where a value is written: behind each name that only this tool reads. */
export function ownValue(footprint: Footprint, node: Node): Node {
  const inner = unwrap(node);
  const isName =
    Node.isIdentifier(inner) || Node.isPropertyAccessExpression(inner);
  const declaration = isName
    ? declarationBehind(footprint.project, inner)
    : undefined;
  const value =
    declaration && footprint.pieceAround(declaration) && heldBy(declaration);
  return value && value !== inner ? ownValue(footprint, value) : inner;
}

class SlotReader {
  readonly #footprint: Footprint;
  readonly #all: Slot[] = [];
  readonly #holders: Holder[] = [];

  constructor(footprint: Footprint) {
    this.#footprint = footprint;
  }

  read(): Slots {
    const { definition } = this.#footprint;
    const piece = this.#footprint.pieceAround(definition)?.node;
    const outer = holderOf(definition);
    const root =
      piece &&
      isInvocation(outer) &&
      isWithin(outer, piece) &&
      !isInvocation(definition)
        ? outer
        : definition;
    this.#visit(root, undefined, "definition");
    const registration = mergedOf(this.#footprint.tool)
      .readings.map(({ node }) => node)
      .find(
        (node) =>
          isInvocation(node) &&
          !isWithin(node, root) &&
          !isWithin(root, node) &&
          this.#footprint.pieceAround(node),
      );
    const own = this.#all.splice(0);
    if (registration) this.#visit(registration, undefined, "definition");
    const all = [
      ...own,
      ...this.#all.filter((slot) => !this.#isPassedOn(slot.value)),
    ];
    const call = [root, ...root.getAncestors()]
      .filter(isInvocation)
      .find((each) => piece && isWithin(each, piece));
    const base = Node.isClassDeclaration(root)
      ? root.getExtends()?.getExpression()
      : call?.getExpression();
    return {
      all,
      holders: this.#holders,
      root,
      registration,
      maker: (base && lastName(base)) ?? "",
    };
  }

  /** Whether it only reads a field of the definition, as `tool.description` does. */
  #isPassedOn(value: Node): boolean {
    const declaration = declarationBehind(
      this.#footprint.project,
      rootOf(value),
    );
    return (
      declaration !== undefined &&
      this.#footprint.pieceAround(declaration)?.role === "definition"
    );
  }

  #visit(node: Node, member: Node | undefined, kind: HolderKind): void {
    this.#holders.push({ node, member, kind });
    if (isInvocation(node)) return this.#arguments(node.getArguments(), node);
    if (Node.isArrayLiteralExpression(node))
      return this.#arguments(node.getElements());
    if (Node.isObjectLiteralExpression(node)) {
      for (const each of node.getProperties())
        this.#member(
          isSpread(each) ? each.getText() : keyOf(each),
          each,
          valueOf(each),
          kind,
        );
    } else if (Node.isClassDeclaration(node)) {
      for (const each of node.getMembers()) {
        if (Node.isConstructorDeclaration(each))
          this.#construction(each.getStatements());
        else this.#member(keyOf(each), each, heldBy(each), "definition");
      }
    } else if (Node.isSourceFile(node)) {
      for (const [key, each] of ownExportsOf(node).named)
        if (
          each instanceof Node &&
          this.#footprint.pieceAround(each)?.role === "definition"
        )
          this.#member(key, each, heldBy(each), "definition");
    }
  }

  #construction(statements: Node[]): void {
    for (const statement of statements) {
      const code = statement
        .asKind(SyntaxKind.ExpressionStatement)
        ?.getExpression();
      if (isAssignment(code))
        this.#member(
          lastName(code.getLeft()),
          statement,
          code.getRight(),
          "definition",
        );
      else if (
        Node.isCallExpression(code) &&
        Node.isSuperExpression(code.getExpression())
      )
        this.#visit(code, statement, "definition");
      else
        this.#member(statement.getText(), statement, statement, "definition");
    }
  }

  #member(
    key: string | undefined,
    member: Node,
    given: Node | undefined,
    kind: HolderKind,
  ): void {
    if (key === undefined || !given) return;
    const isHandler = isKeyOf("handler", key);
    // A field may be a method or a getter.
    const isMethod =
      !isHandler && (isFunction(given) || Node.isGetAccessorDeclaration(given));
    const isKnown =
      partOfKey(key) !== undefined ||
      FIELDS.some((field) => isKeyOf(field, key));
    const [returned, another] = isMethod && isKnown ? returnsOf(given) : [];
    const value = returned && !another ? returned : given;
    const own = ownValue(this.#footprint, value);
    const held = evaluate(this.#footprint, value);
    const part = partOfKey(key);
    const isPart =
      part === "hints" ||
      (part && held.kind === "object" && describesTool(held));
    if (isPart && Node.isObjectLiteralExpression(own))
      return this.#visit(own, member, part ?? "definition");
    const isField = FIELDS.some((field) => isKeyOf(field, key));
    if (
      !isField &&
      Node.isObjectLiteralExpression(own) &&
      own.getProperties().some((each) => AUTHORITY.test(keyOf(each) ?? "")) &&
      kind !== "own"
    )
      return this.#visit(own, member, "own");

    const fits = (field: Field): boolean => {
      if (kind !== "definition")
        return /^(title|isReadOnly|isDestructive)$/.test(field);
      if (field === "name") return this.#isName(held);
      if (field === "handler")
        return held.kind !== "literal" && held.kind !== "object";
      if (field === "inputSchema")
        return (
          held.kind !== "literal" &&
          held.kind !== "array" &&
          held.kind !== "function"
        );
      return true;
    };
    const field =
      FIELDS.find((each) => isKeyOf(each, key) && fits(each)) ??
      (textIn(held)?.value === this.#footprint.name ? "name" : undefined);
    this.#all.push({ key, field, member, value });
  }

  /** Their order varies, so each is known by what it holds. */
  #arguments(args: Node[], call?: Node): void {
    const callee =
      isInvocation(call) &&
      valueBehind(this.#footprint.project, call.getExpression());
    const parameters =
      callee && isFunction(callee) ? callee.getParameters() : [];
    const has = (field: Field): boolean =>
      this.#all.some((slot) => slot.field === field);
    for (const [index, value] of args.entries()) {
      const held = evaluate(this.#footprint, value);
      const own = ownValue(this.#footprint, value);
      const keys = Node.isObjectLiteralExpression(own)
        ? own.getProperties().flatMap((each) => keyOf(each) ?? [])
        : [];
      const isHints = keys.some((key) => key.endsWith("Hint"));
      const isPart =
        Node.isObjectLiteralExpression(own) &&
        (has("inputSchema") ||
          (held.kind === "object" &&
            describesTool(held) &&
            !(
              has("description") &&
              isObjectSchema(held) &&
              !keys.includes("annotations")
            )));
      if (isHints || isPart) {
        this.#visit(own, value, isHints ? "hints" : "definition");
        continue;
      }
      const text = textIn(held)?.value;
      const field = ((): Field | undefined => {
        if (this.#isName(held) && !has("name")) return "name";
        const named = (["title", "description"] as const).find((each) =>
          isKeyOf(each, keyOf(parameters[index] ?? call ?? value)),
        );
        if (named) return named;
        if (text !== undefined)
          return !has("description") && (/\s/.test(text) || index === 1)
            ? "description"
            : undefined;
        if (isObjectSchema(held) && !has("inputSchema")) return "inputSchema";
        const takesFunction =
          isInvocation(own) &&
          own.getArguments().some((each) => isFunction(unwrap(each)));
        return held.kind === "function" || takesFunction
          ? "handler"
          : undefined;
      })();
      this.#all.push({
        key: keyOf(parameters[index] ?? value) ?? `argument${index + 1}`,
        field,
        member: value,
        value,
      });
    }
  }

  #isName(value: Value): boolean {
    const text = textIn(value)?.value;
    const { readings } = mergedOf(this.#footprint.tool);
    return (
      text !== undefined &&
      readings.some(
        ({ name, fields }) =>
          text === name?.value ||
          text === textIn(fields.values.name?.value)?.value,
      )
    );
  }
}

export function evaluate({ project }: Footprint, node: Node): Value {
  const evaluator = evaluatorOf(project);
  evaluator.refill();
  return evaluator.evaluate(node);
}

/** The parameters as the tool's own code knows them. Its registration may wrap them in one more. */
export function parameterNames(footprint: Footprint): string[] {
  const slot = slotFor(footprint, "inputSchema");
  const own =
    slot &&
    readSchema(
      evaluatorOf(footprint.project),
      evaluate(footprint, slot.value),
      "inputSchema",
    ).schema.properties;
  return entriesOf(own ?? footprint.tool.inputSchema?.properties).map(
    ([key]) => key,
  );
}
