import { createHash } from "node:crypto";
import { posix } from "node:path";
import { Node, SyntaxKind, ts } from "ts-morph";
import type { Project } from "../../project/project.js";
import { loadedBy } from "../modules/exports.js";
import { namesRuntime } from "../modules/resolve.js";
import { sourcesOf } from "../modules/sources.js";
import { classMember } from "../modules/trace.js";
import {
  computedKeyOf,
  type Invocation,
  isFunction,
  isList,
  isSpread,
  isTypeDeclaration,
  keyOf,
  membersOf,
  propertyOf,
  stringOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf, importedBy } from "../syntax/scope.js";
import type { ObjectValue } from "../values/value.js";
import { mutationsOf } from "./mutations.js";

const MAX_DEPTH = 400;
const TEXT_FILE = /\.(md|txt|json|ya?ml)$/;

/**
 * Hashes code with all of the project that it reads. A name gives way to what
 * it stands for, so formatting, a move, a rename or a new constant changes nothing.
 */
export class CodeHash {
  readonly #project: Project;
  readonly #isSkipped: (node: Node) => boolean;
  readonly #self: ObjectValue | undefined;
  readonly #seen = new Map<Node, string>();
  /** The functions, loops and classes whose inputs the code has read. */
  readonly #owners = new Set<Node>();
  #depth = 0;

  /** `isSkipped` names the code that is compared in another way. `self` is the tool, if it is an instance. */
  constructor(
    project: Project,
    isSkipped: (node: Node) => boolean,
    self?: ObjectValue,
  ) {
    this.#project = project;
    this.#isSkipped = isSkipped;
    this.#self = self;
  }

  /** Whether the code so far takes a value that other code decides, as a helper does. */
  get isOpen(): boolean {
    return [...this.#owners].some((owner) => !this.#seen.has(owner));
  }

  /** The arguments of a call that the code so far has read. */
  argumentsOf(call: Invocation): string {
    const callee = this.#resolved(call.getExpression());
    const fn = Node.isClassDeclaration(callee)
      ? callee.getConstructors().at(-1)
      : callee;
    const parameters = isFunction(fn) ? fn.getParameters() : [];
    const given = call.getArguments().filter((each, index) => {
      const parameter = parameters[index];
      return parameter ? this.#seen.has(parameter) : !isFunction(each);
    });
    return this.all(given);
  }

  of(given: Node | undefined): string {
    if (!given || this.#isSkipped(given)) return "";
    const node = this.#resolved(given);
    return this.#isSkipped(node) ? "" : this.whole(node);
  }

  /** As `of`, also for a node that is skipped elsewhere. */
  whole(node: Node): string {
    const known = this.#seen.get(node);
    if (known !== undefined) return known;
    this.#seen.set(node, "cycle");
    const text = ++this.#depth > MAX_DEPTH ? node.getText() : this.#text(node);
    this.#depth -= 1;
    const short = text.length > 100 ? hashOfText(text) : text;
    this.#seen.set(node, short);
    return short;
  }

  all(nodes: readonly (Node | undefined)[]): string {
    return nodes
      .map((each) => this.of(each))
      .filter(Boolean)
      .join();
  }

  /** What a name or `owner.member` stands for, as far as nothing changes it on the way. */
  #resolved(given: Node, hops = 0): Node {
    const node = unwrap(given);
    const next = hops < 25 && !this.#isSkipped(node) && this.#step(node, hops);
    return next ? this.#resolved(next, hops + 1) : node;
  }

  #step(node: Node, hops: number): Node | undefined {
    const sources = sourcesOf(this.#project);
    const trace = sources.wideTrace;
    const own = (found: unknown): Node | undefined =>
      found instanceof Node && !this.#project.files.isRuntime(pathOf(found))
        ? found
        : undefined;
    if (Node.isIdentifier(node)) {
      const declaration = declarationOf(node);
      const imported = importedBy(declaration);
      if (!imported) return declaration;
      if (namesRuntime(this.#project, imported.specifier)) return undefined;
      // A default import of JSON or CommonJS is the whole file.
      return own(
        trace.imported(imported) ?? trace.imported({ ...imported, name: "*" }),
      );
    }
    if (Node.isExportAssignment(node)) return node.getExpression();
    if (Node.isEnumMember(node)) return node.getInitializer();
    if (Node.isVariableDeclaration(node))
      return mutationsOf(node).length === 0 ? node.getInitializer() : undefined;
    const loaded = stringOf(loadedBy(node));
    const path = loaded && sources.resolveWide(pathOf(node), loaded);
    if (path) return sources.get(path);
    if (!Node.isPropertyAccessExpression(node)) return undefined;
    const name = node.getName();
    const owner = this.#resolved(node.getExpression(), hops + 1);
    if (Node.isThisExpression(owner))
      return this.#self?.members.get(name)?.node ?? classMember(owner, name);
    if (Node.isSourceFile(owner)) return own(trace.exported(owner, name));
    if (Node.isEnumDeclaration(owner)) return owner.getMember(name);
    if (Node.isClassDeclaration(owner)) return owner.getStaticMember(name);
    return Node.isObjectLiteralExpression(owner) &&
      !owner.getProperties().some(isSpread)
      ? propertyOf(owner, name)
      : undefined;
  }

  #text(node: Node): string {
    if (ts.isTypeNode(node.compilerNode) && !isBase(node)) return "";
    if (isTypeDeclaration(node) || Node.isImportDeclaration(node)) return "";
    if (Node.isIdentifier(node)) {
      const imported = importedBy(declarationOf(node));
      if (!imported) return node.getText();
      const { specifier, name } = imported;
      const module = namesRuntime(this.#project, specifier) ? "" : specifier;
      return `${module}#${name}${this.#fileNamed(specifier)}`;
    }
    if (Node.isPropertyAccessExpression(node)) {
      const owner = this.#resolved(node.getExpression());
      const made =
        Node.isNewExpression(owner) && this.#resolved(owner.getExpression());
      const member =
        made && Node.isClassDeclaration(made) && made.getMember(node.getName());
      // The rest of a class may be most of the app.
      if (member) return `${this.of(member)}(${this.argumentsOf(owner)})`;
      if (Node.isThisExpression(owner)) this.#owners.add(node.getSourceFile());
      return `${this.of(node.getExpression())}.${node.getName()}`;
    }
    if (Node.isNumericLiteral(node)) return String(node.getLiteralValue());
    if (isText(node)) return this.#joined(node);
    if (isList(node)) {
      const members = this.#members(node, 0).filter(Boolean);
      return Node.isArrayLiteralExpression(node)
        ? `[${members.join()}]`
        : `{${members.sort().join()}}`;
    }
    if (Node.isCallExpression(node)) {
      const given = this.all(node.getArguments());
      // An adapter around a skipped tool goes with it.
      const isAdapter =
        !given &&
        node.getArguments().length > 0 &&
        Node.isIdentifier(node.getExpression());
      return isAdapter ? "" : `${this.of(node.getExpression())}(${given})`;
    }
    if (isFunction(node) || Node.isGetAccessorDeclaration(node))
      return `=>${this.of(node.getBody())}`;
    if (Node.isBlock(node))
      // A declaration counts where it is read.
      return this.all(
        node
          .getStatements()
          .filter(
            (each) => !Node.isVariableStatement(each) && !isFunction(each),
          ),
      );
    if (Node.isReturnStatement(node)) {
      const isOnly = isFunction(node.getParent().getParent());
      return (isOnly ? "" : "return ") + this.of(node.getExpression());
    }
    return this.#declared(node) ?? this.#parts(node);
  }

  #declared(node: Node): string | undefined {
    if (Node.isParameterDeclaration(node)) {
      this.#owners.add(node.getParent());
      const index = node
        .getParent()
        .getChildrenOfKind(SyntaxKind.Parameter)
        .indexOf(node);
      return `$${index}${this.of(node.getInitializer())}`;
    }
    if (Node.isBindingElement(node)) {
      const pattern = node.getParent();
      const key = Node.isObjectBindingPattern(pattern)
        ? (node.getPropertyNameNode() ?? node.getNameNode()).getText()
        : pattern.getElements().indexOf(node);
      return `${this.of(pattern.getParent())}.${key}${this.of(node.getInitializer())}`;
    }
    if (Node.isVariableDeclaration(node)) {
      const loop = node.getParent().getParent();
      if (!Node.isForOfStatement(loop) && !Node.isForInStatement(loop))
        return this.all([node.getInitializer(), ...mutationsOf(node)]);
      this.#owners.add(loop);
      return `each ${this.of(loop.getExpression())}`;
    }
    if (Node.isClassDeclaration(node))
      return this.all([node.getExtends(), ...node.getMembers()]);
    if (Node.isPropertyDeclaration(node))
      return this.all([node.getInitializer(), ...mutationsOf(node)]);
    if (
      Node.isPropertyAssignment(node) ||
      Node.isShorthandPropertyAssignment(node)
    )
      return this.of(valueOf(node));
    return undefined;
  }

  #parts(node: Node): string {
    const parts = node.forEachChildAsArray();
    if (parts.length === 0) return node.getText();
    const { operator = "" } = node.compilerNode as { operator?: number };
    const text = this.all(parts);
    return text && `${node.getKind()}:${operator}(${text})`;
  }

  /** A literal's members, with those of each literal that is spread into it. */
  #members(list: Node, depth: number): string[] {
    return (isList(list) ? membersOf(list) : []).flatMap((member) => {
      if (this.#isSkipped(member)) return [];
      if (isSpread(member)) {
        const inner = this.#resolved(valueOf(member));
        return isList(inner) && depth < 8
          ? this.#members(inner, depth + 1)
          : `...${this.of(inner)}`;
      }
      const text = this.of(valueOf(member));
      return text && Node.isObjectLiteralExpression(list)
        ? `${keyOf(member) ?? this.of(computedKeyOf(member) ?? member.getFirstChild())}:${text}`
        : text;
    });
  }

  /** A text, the same whether it is a template, a sum or one literal. */
  #joined(root: Node): string {
    const pending = [root];
    let text = "";
    for (let steps = 0, next; (next = pending.pop()); steps++) {
      const node = this.#resolved(next);
      const literal = stringOf(node);
      if (node !== root && this.#isSkipped(node)) continue;
      if (literal !== undefined) text += literal + this.#fileNamed(literal);
      else if (
        Node.isLiteralLike(node) &&
        !Node.isRegularExpressionLiteral(node)
      )
        text += node.getLiteralText();
      else if (steps < 10_000 && (isText(node) || Node.isTemplateSpan(node)))
        pending.push(
          ...node
            .forEachChildAsArray()
            .filter((each) => each.getKind() !== SyntaxKind.PlusToken)
            .reverse(),
        );
      else text += `\0${this.of(node)}\0`;
    }
    return `"${text}"`;
  }

  /** The text of the project's files that code may load by this name. */
  #fileNamed(name: string): string {
    if (!TEXT_FILE.test(name)) return "";
    const { draft } = this.#project;
    return draft
      .list()
      .filter((path) => posix.basename(path) === posix.basename(name))
      .map((path) => hashOfText(draft.text(path)))
      .join();
  }
}

/** Line ends and a BOM do not count, since a checkout may change them. */
export function hashOfText(text: string): string {
  return createHash("sha256")
    .update(text.replace(/^\uFEFF|\r/g, ""))
    .digest("base64");
}

function isBase(node: Node): boolean {
  return Node.isExpressionWithTypeArguments(node);
}

function isText(node: Node): boolean {
  return Node.isBinaryExpression(node)
    ? node.getOperatorToken().getKind() === SyntaxKind.PlusToken
    : Node.isTemplateExpression(node) || stringOf(node) !== undefined;
}
