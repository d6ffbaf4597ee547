import { Node, SyntaxKind } from "ts-morph";
import { append } from "../../util/collections.js";
import { hasGapAbove } from "../edit/trivia.js";
import { isInvocation } from "../syntax/nodes.js";

/** Gives a node's new text, or nothing to have it printed as it is. */
export type Rewrite = (node: Node) => string | undefined;

const COMMENTS = /(\r?\n[ \t]*)?(\/\/.*|\/\*[^]*?\*\/)/g;

/** Prints a sibling's code with parts replaced, dropped and added. Its comments are about the sibling, so none is kept. */
export class Printer {
  /** The identifiers that were printed since this was last emptied. */
  readonly names = new Set<Node>();
  readonly #rewrite: Rewrite;
  readonly #replaced = new Map<Node, () => string>();
  readonly #dropped = new Set<Node>();
  readonly #added = new Map<
    Node,
    { code: () => string; after: Node | undefined }[]
  >();

  /** `rewrite` is asked about each node that has no replacement. */
  constructor(rewrite: Rewrite) {
    this.#rewrite = rewrite;
  }

  replace(node: Node, code: string | (() => string)): void {
    this.#replaced.set(node, typeof code === "string" ? () => code : code);
  }

  drop(member: Node): void {
    this.#dropped.add(member);
  }

  isReplaced(node: Node): boolean {
    return this.#replaced.has(node);
  }

  isDropped(member: Node): boolean {
    return this.#dropped.has(member);
  }

  /** Adds a member to an object, a class or a call's arguments; last, unless `after` is given. */
  add(container: Node, code: string | (() => string), after?: Node): void {
    append(this.#added, container, {
      code: typeof code === "string" ? () => code : code,
      after,
    });
  }

  print(node: Node): string {
    return this.#replaced.get(node)?.() ?? this.printAnew(node);
  }

  /** Prints a node for what that settles. Its names belong to another file, so they are not kept. */
  lookAhead(node: Node): void {
    const names = [...this.names];
    this.print(node);
    this.names.clear();
    for (const name of names) this.names.add(name);
  }

  /** As `print`, passing over the node's own replacement. */
  printAnew(node: Node): string {
    if (Node.isIdentifier(node)) this.names.add(node);
    return this.#rewrite(node) ?? this.printParts(node);
  }

  /** The node itself as it is written, around its rewritten parts. */
  printParts(node: Node): string {
    const list = listOf(node);
    const isChanged =
      this.#added.has(node) ||
      list?.members.some((each) => this.#dropped.has(each));
    if (!list || !isChanged)
      return this.printRange(node, node.getStart(), node.getEnd());

    const added = this.#added.get(node) ?? [];
    const following = (member?: Node): string[] =>
      added.filter(({ after }) => after === member).map(({ code }) => code());
    const codes = [
      ...list.members.flatMap((member) => [
        ...(this.#dropped.has(member)
          ? []
          : [(hasGapAbove(member) ? "\n" : "") + this.print(member)]),
        ...following(member),
      ]),
      ...following(),
    ];
    const head = this.printRange(node, node.getStart(), list.start);
    const isBroken = node.getText().includes("\n");
    return `${head}${isBroken ? "\n" : ""}${codes.join(`${list.separator}\n`)}${node.getText().at(-1)}`;
  }

  /** The part of a node between two positions. */
  printRange(node: Node, from: number, to: number): string {
    const text = node.getSourceFile().getFullText();
    const children = node.forEachChildAsArray();
    if (children.length === 0 && !listOf(node)) return text.slice(from, to);
    let at = from;
    let code = "";
    for (const child of children) {
      if (child.getStart() < from || child.getEnd() > to) continue;
      code +=
        text.slice(at, child.getStart()).replace(COMMENTS, "") +
        this.print(child);
      at = child.getEnd();
    }
    return code + text.slice(at, to).replace(COMMENTS, "");
  }
}

function listOf(
  node: Node,
): { members: Node[]; start: number; separator: string } | undefined {
  if (Node.isObjectLiteralExpression(node))
    return {
      members: node.getProperties(),
      start: node.getStart() + 1,
      separator: ",",
    };
  if (Node.isArrayLiteralExpression(node))
    return {
      members: node.getElements(),
      start: node.getStart() + 1,
      separator: ",",
    };
  if (Node.isBlock(node))
    return {
      members: node.getStatements(),
      start: node.getStart() + 1,
      separator: "",
    };
  if (Node.isClassDeclaration(node))
    return {
      members: node.getMembers(),
      start: node
        .getFirstChildByKindOrThrow(SyntaxKind.OpenBraceToken)
        .getEnd(),
      separator: "",
    };
  const args = isInvocation(node) ? node.compilerNode.arguments : undefined;
  return args && isInvocation(node)
    ? { members: node.getArguments(), start: args.pos, separator: "," }
    : undefined;
}
