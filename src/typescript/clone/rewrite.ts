import { Node, SyntaxKind } from "ts-morph";
import { isNamedAfter } from "../../model/renaming.js";
import { literal, propertyKey } from "../../util/literal.js";
import { usesOfName } from "../footprint/name-uses.js";
import { isSharedBranch } from "../footprint/pieces.js";
import { ownValue, parameterNames, slotsOf } from "../footprint/slots.js";
import { declarationBehind, heldBy, valueBehind } from "../modules/bindings.js";
import { loadedBy } from "../modules/exports.js";
import {
  descendantsOf,
  type FunctionNode,
  type Invocation,
  isFunction,
  isImportOrExport,
  isInvocation,
  isWithin,
  keyOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { lineOf } from "../syntax/span.js";
import { leadsIn, roleOf } from "./function-roles.js";
import {
  infersSharedInput,
  isSiblingType,
  printFactory,
  printStub,
  spellsInput,
} from "./functions.js";
import { typeOf } from "./print-schema.js";
import type { Renamer } from "./renamer.js";
import type { Cloning } from "./request.js";
import { lostParameters, notImplemented, stubBody } from "./stub-body.js";

/** What becomes of each node of the sibling's that no slot has replaced. */
export class Rewriter {
  /** The file that is being written. */
  into = "";
  readonly #cloning: Cloning;
  readonly #renamer: Renamer;
  /** How many parameters each copied function has kept. */
  readonly #arity = new Map<Node, number>();

  constructor(cloning: Cloning, renamer: Renamer) {
    this.#cloning = cloning;
    this.#renamer = renamer;
  }

  rewrite(node: Node): string | undefined {
    if (Node.isIdentifier(node)) return this.#identifier(node);
    if (
      Node.isStringLiteral(node) ||
      Node.isNoSubstitutionTemplateLiteral(node)
    )
      return this.#string(node, node.getLiteralText());
    if (
      Node.isTemplateHead(node) ||
      Node.isTemplateMiddle(node) ||
      Node.isTemplateTail(node)
    )
      return this.#renamer.text(node, node.getText());
    if (isFunction(node)) return this.#function(node);
    if (isInvocation(node)) return this.#call(node);
    if (Node.isObjectLiteralExpression(node))
      this.#dropLost(node.getProperties());
    const piece = this.#cloning.sibling.pieceAround(node);
    if (piece?.node === node && piece.role === "branch")
      return this.#branch(node);
    if (
      piece?.role === "mention" &&
      node.getParent() === piece.node &&
      heldBy(piece.node) === node
    )
      return this.#sharedHandler(node);
    return this.#type(node);
  }

  /** A field such as `inject: { projectId }` is about parameters that are gone. */
  #dropLost(members: Node[]): void {
    const { sibling, printer } = this.#cloning;
    const lost = lostParameters(this.#cloning);
    const slots = slotsOf(sibling).all.map(({ member }) => member);
    for (const member of members.filter(
      (each) =>
        !slots.includes(each) &&
        sibling.pieceAround(each)?.role !== "definition",
    )) {
      const keys =
        valueOf(member)
          .asKind(SyntaxKind.ObjectLiteralExpression)
          ?.getProperties()
          .map(keyOf) ?? [];
      if (keys.length > 0 && keys.every((key) => lost.includes(key ?? "")))
        printer.drop(member);
    }
  }

  #identifier(node: Node): string | undefined {
    const { sibling, spec } = this.#cloning;
    const parent = node.getParentOrThrow();
    const piece = sibling.pieceAround(node);
    const renamed = this.#renamer.identifier(node);
    const isEntry = piece?.node === parent;
    const isKey =
      (parent.compilerNode as { name?: unknown }).name === node.compilerNode &&
      Node.isObjectLiteralExpression(parent.getParent());
    if (isKey && node.getText() === sibling.name) {
      const key = propertyKey(spec.name);
      if (!Node.isShorthandPropertyAssignment(parent)) return key;
      const value = renamed ?? this.#sharedHandler(node) ?? node.getText();
      return value === key ? key : `${key}: ${value}`;
    }
    if (isEntry && heldBy(parent) === node && piece.role === "mention")
      return renamed ?? this.#sharedHandler(node);
    // A shorthand's key must stay, though its value is renamed.
    return renamed !== undefined &&
      renamed !== node.getText() &&
      Node.isShorthandPropertyAssignment(parent) &&
      !isEntry
      ? `${node.getText()}: ${renamed}`
      : renamed;
  }

  /** In a map of handlers, one that is not the sibling's alone still does the sibling's work. */
  #sharedHandler(node: Node): string | undefined {
    const { sibling } = this.#cloning;
    const inner = unwrap(node);
    const isName =
      Node.isIdentifier(inner) || Node.isPropertyAccessExpression(inner);
    const isWork =
      isName &&
      ownValue(sibling, inner) === inner &&
      isFunction(valueBehind(sibling.project, inner));
    return isWork ? `() => {\n${notImplemented(this.#cloning)}\n}` : undefined;
  }

  #string(node: Node, text: string): string | undefined {
    const parent = node.getParentOrThrow();
    const isSpecifier = isImportOrExport(parent) || loadedBy(parent) === node;
    const next = isSpecifier
      ? this.#renamer.specifier(node, text, this.into)
      : this.#renamer.text(node, text);
    if (next !== text) return literal(next);
    const { sibling, report } = this.#cloning;
    if (
      text.includes(" ") &&
      node.getFirstAncestor(isFunction) &&
      isNamedAfter(text, sibling.name)
    )
      report.notes.push(
        `The text copied from ${lineOf(node)} still speaks of ${sibling.name}. Reword it.`,
      );
    return undefined;
  }

  #function(fn: FunctionNode): string | undefined {
    const cloning = this.#cloning;
    const role = roleOf(cloning, fn);
    if (role === "helper") return undefined;
    const leads = leadsIn(cloning, cloning.sibling.pieceAround(fn));
    const { code, parameters } =
      role === "work"
        ? printStub(cloning, fn)
        : printFactory(cloning, fn, (statement) =>
            leads.some((each) => isWithin(each, statement)),
          );
    if (parameters < fn.getParameters().length) this.#arity.set(fn, parameters);
    return code;
  }

  /** A call of a copied function passes only what that still takes. */
  #call(call: Invocation): undefined {
    const { sibling, printer } = this.#cloning;
    const callee = ownValue(sibling, call.getExpression());
    if (!isFunction(callee) || isWithin(call, callee)) return undefined;
    if (!this.#arity.has(callee)) {
      this.#arity.set(callee, Infinity);
      printer.lookAhead(callee);
    }
    for (const extra of call.getArguments().slice(this.#arity.get(callee)))
      printer.drop(extra);
    return undefined;
  }

  #branch(node: Node): string {
    const cloning = this.#cloning;
    const { sibling, printer } = cloning;
    const own = (code: Node[]): string =>
      stubBody(cloning, isSharedBranch(node) ? [] : code);
    if (Node.isCaseClause(node)) {
      const statements = node.getStatements();
      const body = own(statements);
      const hasBlock =
        Node.isBlock(statements[0]) || /^(const|let) /m.test(body);
      return `case ${printer.print(node.getExpression())}: ${hasBlock ? `{\n${body}\n}` : body}`;
    }
    const branch = node.asKindOrThrow(SyntaxKind.IfStatement);
    const name = usesOfName(sibling.project, sibling.name, [pathOf(node)]).find(
      (use) => isWithin(use, branch.getExpression()),
    );
    const condition =
      (isSharedBranch(node) && name?.getParent()) || branch.getExpression();
    const then = branch.getThenStatement();
    const body = own([then]);
    return `if (${printer.print(condition)}) ${Node.isBlock(then) || body.includes("\n") ? `{\n${body}\n}` : body}`;
  }

  /** A type that spells out the sibling's input becomes the new one's, and one of its result is left open. */
  #type(node: Node): string | undefined {
    const cloning = this.#cloning;
    const { sibling, spec } = cloning;
    if (Node.isTypeLiteral(node) && Node.isAsExpression(node.getParent()))
      return spellsInput(cloning, node) ? typeOf(spec.inputSchema) : undefined;
    if (infersSharedInput(cloning, node)) return typeOf(spec.inputSchema);
    const isArgument = isInvocation(node.getParent()) && Node.isTypeNode(node);
    if (!isArgument && !Node.isTypeReference(node)) return undefined;
    const declaration = Node.isTypeReference(node)
      ? declarationBehind(sibling.project, node.getTypeName())
      : node;
    if (
      !declaration ||
      (!isArgument && !sibling.pieceAround(declaration)) ||
      /\btypeof\b/.test(declaration.getText())
    )
      return undefined;
    const parameters = parameterNames(sibling);
    const keys = descendantsOf(declaration, SyntaxKind.PropertySignature).map(
      (each) => each.getName(),
    );
    if (
      keys.length > 0 &&
      parameters.length > 0 &&
      parameters.every((key) => keys.includes(key))
    )
      return typeOf(spec.inputSchema);
    return isArgument && isSiblingType(cloning, node) ? "unknown" : undefined;
  }
}
