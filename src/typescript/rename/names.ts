import { Node, type SourceFile, SyntaxKind, type ts } from "ts-morph";
import { isDistinctive } from "../../model/respelling.js";
import type { Project } from "../../project/project.js";
import { once } from "../../util/collections.js";
import { ASKS } from "../footprint/mirrors.js";
import { HOST_PREFIX } from "../footprint/name-uses.js";
import { branchOn, membersAround } from "../footprint/pieces.js";
import { ALLOWS, DENIES } from "../mentions/mentions.js";
import {
  descendantsOf,
  holderOf,
  isFunction,
  isInvocation,
  isWithin,
  keyOf,
  stringOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { labelAround, labelOfOwner, peersOf } from "./labels.js";
import { isKey, meaningOf } from "./meaning.js";
import type { OwnCode } from "./own-code.js";

const ABOUT_TOOLS = /tool(?!tip|bar)/i;
const WORDS = [
  SyntaxKind.Identifier,
  SyntaxKind.StringLiteral,
  SyntaxKind.NoSubstitutionTemplateLiteral,
];

/** The strings and keys that are a name and no more, and which of them mean the tool. The text alone never decides. */
export class NameUses {
  readonly #project: Project;
  readonly #own: OwnCode;
  readonly #name: string;
  readonly #others: readonly string[];
  readonly #ownTests: readonly string[];
  readonly #all: Node[];

  constructor(
    project: Project,
    files: readonly SourceFile[],
    own: OwnCode,
    { name, others }: { name: string; others: readonly string[] },
    ownTests: readonly string[],
  ) {
    this.#project = project;
    this.#own = own;
    this.#name = name;
    this.#others = others;
    this.#ownTests = ownTests;
    this.#all = files.flatMap((file) =>
      descendantsOf(
        file,
        WORDS,
        (each) =>
          (each as ts.Identifier).text.replace(HOST_PREFIX, "") === name,
      ),
    );
  }

  get sure(): Node[] {
    return this.#all.filter((node) =>
      isMemberName(node)
        ? this.#isKeyOfTool(node)
        : !Node.isIdentifier(node) && this.#isStringOfTool(node),
    );
  }

  /** Whether some other function or method has the name too, as one of an API client may. */
  readonly isShared = once(() =>
    this.#all.some((node) => {
      if (!Node.isIdentifier(node) || this.#isOwn(node)) return false;
      const parent = node.getParentOrThrow();
      const callee = Node.isPropertyAccessExpression(parent) ? parent : node;
      const call = holderOf(callee);
      return (
        Node.isFunctionDeclaration(parent) ||
        (isInvocation(call) &&
          call.getExpression() === callee &&
          !/tool|handler/i.test(callee.getText()))
      );
    }),
  );

  #isOwn(node: Node): boolean {
    const meaning = meaningOf(this.#project, node);
    return meaning !== undefined && this.#own.symbols.has(meaning);
  }

  #isStringOfTool(node: Node): boolean {
    const text = stringOf(node) ?? "";
    if (this.#own.origins.includes(node)) return true;
    if (text !== this.#name) return this.#isOwnHost(text);
    const label = labelAround(this.#project, node);
    if (this.#isAboutTools(label) || this.#isAmongTools(node)) return true;
    const place = branchOn(node) ?? membersAround(node)[0];
    if (place === node || branchOn(node))
      if (this.#own.mirrors.some((each) => each === place)) return true;
    const isName = /\bname\b|^(describe|suite)\b/.test(label);
    const path = pathOf(node);
    // What a test expects of a mock is what the body says, and that stays.
    const isOfTest =
      this.#project.files.roleOf(path).startsWith("test") &&
      !/Called|called/.test(label);
    if (isDistinctive(this.#name)) return isName || isOfTest;
    return (
      (this.#ownTests.includes(path) && (isName || /given\[0]/.test(label))) ||
      (isOfTest && label !== "" && this.#isPlaceOfTools(node, label))
    );
  }

  /** Whether the file has other tools' names in the same role, as in `handlers.get(…)`. */
  #isPlaceOfTools(node: Node, label: string): boolean {
    return descendantsOf(node.getSourceFile(), SyntaxKind.StringLiteral).some(
      (each) =>
        this.#others.includes(each.getLiteralText()) &&
        isDistinctive(each.getLiteralText()) &&
        labelAround(this.#project, each) === label,
    );
  }

  /** Another server may have a tool of the same name. */
  #isOwnHost(text: string): boolean {
    const servers = this.#all
      .map((node) => stringOf(node) ?? "")
      .filter((each) => each.startsWith("mcp__"));
    return !servers.includes(text) || new Set(servers).size === 1;
  }

  #isKeyOfTool(node: Node): boolean {
    const member = node.getParentOrThrow();
    const isRead =
      Node.isPropertyAccessExpression(member) || Node.isBindingElement(member);
    if (!isRead) return this.#isMemberOfTool(node);
    const meaning = meaningOf(this.#project, node);
    if (meaning && meaning !== member) {
      const key = meaning.getFirstChild((each) => isMemberName(each));
      return key !== undefined && this.#isMemberOfTool(key);
    }
    const owner = Node.isPropertyAccessExpression(member)
      ? member.getExpression().getText()
      : (member.getParent().getParent().getInitializer()?.getText() ?? "");
    return (
      /(tools|handlers)\w*(\(.*\))?!?$/is.test(owner) ||
      (isWithin(this.#own.definition, member.getParentOrThrow()) === true &&
        Node.isBinaryExpression(member.getParent())) ||
      (isDistinctive(this.#name) && !this.isShared() && this.#hasKeys())
    );
  }

  readonly #hasKeys = once(() =>
    this.#all.some(
      (node) =>
        isMemberName(node) &&
        Node.isObjectLiteralExpression(node.getParent()?.getParent()) &&
        this.#isMemberOfTool(node),
    ),
  );

  #isMemberOfTool(key: Node): boolean {
    const { definition, mirrors } = this.#own;
    const member = key.getParentOrThrow();
    if (isWithin(definition, member)) return true;
    // A parameter may be called as its tool is.
    if (isWithin(member, definition)) return false;
    const holdsOwn = descendantsOf(member, SyntaxKind.Identifier).some(
      (node) =>
        (Node.isShorthandPropertyAssignment(member) ||
          (node !== key && keyOver(node) === this.#name)) &&
        this.#isOwn(node),
    );
    if (holdsOwn) return true;
    const label = labelOfOwner(this.#project, member);
    if (/tools|tool_?name|handlers/i.test(label)) return true;
    if (this.isShared()) return false;
    return (
      this.#isAmongTools(key) ||
      (isDistinctive(this.#name)
        ? mirrors.includes(member) || this.#isAboutTools(label)
        : mirrors.includes(member) && isFunction(member))
    );
  }

  #isAboutTools(label: string): boolean {
    return [
      ABOUT_TOOLS,
      ...(isDistinctive(this.#name) ? [ALLOWS, DENIES, ASKS] : []),
    ].some((pattern) => pattern.test(label));
  }

  /** Plain words such as `find` and `count` stand together in lists of other things too. */
  #isAmongTools(node: Node): boolean {
    return peersOf(this.#project, node).some(
      (peer) =>
        this.#others.includes(peer) &&
        [peer, this.#name].some(isDistinctive) &&
        keyOf(node) !== peer,
    );
  }
}

/** A key, quoted or not. */
export function isMemberName(node: Node): boolean {
  if (Node.isIdentifier(node)) return isKey(node);
  const { name } = node.getParentOrThrow().compilerNode as ts.NamedDeclaration;
  return name === node.compilerNode;
}

/** The key of the entry that holds a value, as it is or through calls: `key: adapt(value)`. */
export function keyOver(value: Node): string | undefined {
  const holder = holderOf(value);
  if (isInvocation(holder)) return keyOver(holder);
  return Node.isPropertyAssignment(holder) && holder.getNameNode() !== value
    ? keyOf(holder)
    : undefined;
}
