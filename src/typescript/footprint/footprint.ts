import { posix } from "node:path";
import { Node, SyntaxKind, ts } from "ts-morph";
import { fileOf } from "../../model/contract.js";
import {
  folded,
  isNamedAfter,
  isNamedOnlyAfter,
} from "../../model/renaming.js";
import { once } from "../../util/collections.js";
import { mergedOf } from "../definitions/repo-tools.js";
import {
  bindingOf,
  declarationBehind,
  heldBy,
  moduleOf,
} from "../modules/bindings.js";
import { commonJsExport } from "../modules/exports.js";
import { referencesOf } from "../modules/references.js";
import { sourcesOf } from "../modules/sources.js";
import {
  computedKeyOf,
  declaredName,
  descendantsOf,
  holderOf,
  isFunction,
  isInvocation,
  isLabel,
  isSpread,
  isWithin,
  keyOf,
  returnsOf,
  rootOf,
  unwrap,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf } from "../syntax/scope.js";
import { exportsOf, loadersOf } from "./exports.js";
import { functionsNamed, usesOfName } from "./name-uses.js";
import { Ownership } from "./ownership.js";
import {
  branchOn,
  declaredBy,
  isGateOf,
  isSharedBranch,
  isTopLevel,
  membersAround,
  moduleStatements,
  namesOfPiece,
  passesOn,
} from "./pieces.js";

/** A statement, `case` or member that is there for one tool only. */
export interface Piece {
  node: Node;
  /**
   * A `dependency` is a schema, handler or name that the others read. A `use`
   * refers to the tool's code, a `mention` to its name, and a `branch` runs
   * when that name is called.
   */
  role: "definition" | "dependency" | "use" | "export" | "mention" | "branch";
  /** The piece that a use or an export is of. */
  of?: Node | undefined;
}

const KEYED = new Set([
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.ClassDeclaration,
  SyntaxKind.InterfaceDeclaration,
  SyntaxKind.TypeLiteral,
]);

/** All the code that exists for one tool. `add` copies it under a new name, and `remove` takes it out. */
export class Footprint extends Ownership {
  /** Code that needs the tool, and serves more than it. */
  readonly strays: Node[] = [];

  readonly #pieces = new Map<Node, Piece>();
  readonly #files = new Set<string>();

  get pieces(): Piece[] {
    this.#trace();
    return [...this.#pieces.values()];
  }

  /** Whether a framework makes it from something else, such as a retriever, and it has no handler of its own. */
  get wrapsOther(): boolean {
    const { readings } = mergedOf(this.tool);
    return (
      readings.some(({ defaultSchema }) => defaultSchema) &&
      readings.every(({ fields }) => !fields.values.handler)
    );
  }

  /** The files that hold nothing else. */
  get ownFiles(): ReadonlySet<string> {
    this.#trace();
    return this.#files;
  }

  pieceAround(node: Node): Piece | undefined {
    this.#trace();
    return this.#around(node);
  }

  readonly #trace = once(() => {
    const { project, definition, name } = this;
    const home = Node.isSourceFile(definition)
      ? moduleStatements(definition)
      : [this.#widest(definition)];
    const definitions = [...home, ...this.companions()].flatMap(
      (node): Piece[] => (node ? [{ node, role: "definition" }] : []),
    );
    for (const piece of definitions) this.#pieces.set(piece.node, piece);
    for (const piece of definitions) this.#follow(piece);
    // A helper may have put more around the name that is written.
    const written = mergedOf(this.tool).readings.flatMap(
      (each) => each.name?.value ?? [],
    );
    const uses = [...new Set([name, ...written])].flatMap((each) =>
      usesOfName(project, each, project.files.withRole("source")),
    );
    for (const use of [...uses.filter((each) => this.#isOrigin(each)), ...uses])
      this.#addMention(use);
    const addDependencies = (): void => {
      for (const { node, role } of this.#pieces.values())
        if (role !== "branch" || !isSharedBranch(node))
          this.#addDependencies(node);
    };
    addDependencies();
    const handlers = functionsNamed(project, name).filter(
      (node) => !this.#around(node) && !this.holdsOther(node),
    );
    const isDefinitionOnly = mergedOf(this.tool).readings.every(
      ({ fields }) => !fields.values.handler,
    );
    for (const node of isDefinitionOnly ? handlers : [])
      this.#add({ node, role: "mention" });
    if (handlers.length > 0) addDependencies();
    this.#findOwnFiles();
    // A handler that nothing calls yet.
    const spare =
      isDefinitionOnly && this.#files.has(fileOf(this.tool))
        ? moduleStatements(definition)
        : [];
    for (const node of spare.filter(
      (each) => isFunction(each) && this.isNamed(keyOf(each), isNamedOnlyAfter),
    ))
      this.#add({ node, role: "definition" });
  });

  #around(node: Node): Piece | undefined {
    return [node, ...node.getAncestors()].flatMap(
      (each) => this.#pieces.get(each) ?? [],
    )[0];
  }

  #add(piece: Piece): void {
    const { node } = piece;
    // An `else` is no part of the branch above it.
    const isInside = (inner: Node, outer: Node): boolean =>
      isWithin(inner, outer) &&
      !(
        Node.isIfStatement(outer) &&
        inner.getStart() >= outer.getThenStatement().getEnd()
      );
    if ([...this.#pieces.keys()].some((outer) => isInside(node, outer))) return;
    for (const inner of this.#pieces.keys())
      if (isInside(inner, node)) this.#pieces.delete(inner);
    this.#pieces.set(node, piece);
    this.#follow(piece);
  }

  #follow({ node, role }: Piece): void {
    for (const declaration of declaredBy(node)) {
      for (const each of exportsOf(this.project, declaration))
        this.#add({ node: each, role: "export", of: node });
      if (role === "dependency") continue;
      for (const use of referencesOf(this.project).to(declaration))
        if (!use.isWholesale) this.#addUse(use.node, node);
    }
  }

  #addUse(use: Node, of: Node): void {
    if (this.#around(use)) return;
    if (this.isInOther(use)) return void this.strays.push(use);
    const branch = branchOn(holderOf(use) ?? use);
    if (branch) return this.#add({ node: branch, role: "branch" });
    const node = this.#widest(use);
    const isOwn =
      node &&
      (Node.isIfStatement(node)
        ? isGateOf(node, use)
        : passesOn(
            declaredBy(node).length > 0
              ? (membersAround(use)[0] ?? node)
              : node,
            use,
          )) &&
      declaredBy(node).every((each) => this.isNamed(keyOf(each)));
    if (node && isOwn) this.#add({ node, role: "use", of });
    else this.strays.push(use);
  }

  #addMention(use: Node): void {
    if (this.#around(use)) return;
    const branch = branchOn(use);
    const node = branch ?? this.#widest(use, true);
    if (!node || this.isInOther(use)) return;
    const holdsPiece = [...this.#pieces.keys()].some((inner) =>
      isWithin(inner, node),
    );
    if (holdsPiece && !branch) return;
    const isSource = this.#isOrigin(use);
    const declares = declaredBy(node).length > 0;
    if (isSource && (!declares || this.#isOwnDeclaration(node)))
      this.#add({ node, role: "dependency" });
    else if (branch) this.#add({ node, role: "branch" });
    else if (!declares && !Node.isReturnStatement(node))
      this.#add({ node, role: "mention" });
  }

  /** Whether the definition reads its name from here, as from a constant or a table of names. */
  #isOrigin(node: Node): boolean {
    return mergedOf(this.tool).readings.some(({ name }) =>
      name?.origins.includes(node),
    );
  }

  /** The widest member around a node that is about this tool alone. */
  #widest(node: Node, isName = false): Node | undefined {
    const piece = membersAround(node).find((member) =>
      this.#standsAlone(member, isName),
    );
    if (!piece || this.holdsOther(piece)) return undefined;
    const fn = isName ? undefined : piece.getFirstAncestor(isFunction);
    if (fn && Node.isStatement(piece) && this.#isOwnFunction(fn, piece))
      return this.#widest(fn) ?? piece;
    const gate = piece
      .getParentIfKind(SyntaxKind.Block)
      ?.getParentIfKind(SyntaxKind.IfStatement);
    const isOwnGate =
      gate &&
      !isName &&
      !gate.getElseStatement() &&
      folded(gate.getExpression().getText()).includes(folded(this.name));
    return (isOwnGate && this.#widest(gate)) || piece;
  }

  /** A `return`, or a field such as `function: { … }`, is only a part of something. */
  #standsAlone(member: Node, isName: boolean): boolean {
    const parent = member.getParentOrThrow();
    if (Node.isReturnStatement(member)) return isName;
    if (!KEYED.has(parent.getKind())) return true;
    return (
      isSpread(member) ||
      Node.isShorthandPropertyAssignment(member) ||
      computedKeyOf(member) !== undefined ||
      this.isNamed(keyOf(member)) ||
      this.holdsOther(parent)
    );
  }

  /** As `registerGetPrice(server)` is, and a function that makes the server is not. */
  #isOwnFunction(fn: Node, statement: Node): boolean {
    const call =
      Node.isExpressionStatement(statement) && statement.getExpression();
    const receiver = call && declarationOf(rootOf(call));
    if (
      this.holdsOther(fn) ||
      (Node.isVariableDeclaration(receiver || undefined) &&
        isWithin(receiver || fn, fn))
    )
      return false;
    // A group's factory gives a list or record of tools, though it may hold only one so far.
    const isGroup =
      isFunction(fn) &&
      returnsOf(fn)
        .map(unwrap)
        .some(
          (each) =>
            Node.isArrayLiteralExpression(each) ||
            (Node.isObjectLiteralExpression(each) &&
              each
                .getProperties()
                .some((member) => keyOf(member) === this.name)),
        );
    if (isGroup) return false;
    const isTop = membersAround(fn).length === 1 && !isInvocation(holderOf(fn));
    return (
      this.isNamed(declaredName(fn)) || (isTop && this.mayBeOwnFile(pathOf(fn)))
    );
  }

  #addDependencies(piece: Node): void {
    const mayRead = (node: ts.Node): boolean =>
      ts.isPropertyAccessExpression(node)
        ? this.isNamed(node.name.text)
        : !isLabel(node);
    const part = Node.isIfStatement(piece) ? piece.getThenStatement() : piece;
    for (const name of descendantsOf(
      part,
      [SyntaxKind.Identifier, SyntaxKind.PropertyAccessExpression],
      mayRead,
    )) {
      // Following every name into its module would parse much of the project.
      if (!this.#mayLeadToOwn(name)) continue;
      const declaration = declarationBehind(this.project, name);
      if (
        !declaration ||
        Node.isSourceFile(declaration) ||
        Node.isParameterDeclaration(declaration) ||
        this.#around(declaration)
      )
        continue;
      const [node] = membersAround(declaration);
      if (node && this.#isOwnDeclaration(node) && !isWithin(piece, node))
        this.#add({ node, role: "dependency" });
    }
  }

  #mayLeadToOwn(name: Node): boolean {
    if (Node.isPropertyAccessExpression(name)) return true;
    const binding = bindingOf(declarationOf(name));
    const path = binding && moduleOf(this.project, binding);
    return (
      !binding ||
      this.isNamed(name.getText()) ||
      (path !== undefined && this.mayBeOwnFile(path))
    );
  }

  /** Named after the tool or in a file that is, and read by nothing else. */
  #isOwnDeclaration(node: Node): boolean {
    // What another module exports is the tool's only if it is plainly named for it.
    const isNamed = (name: string): boolean =>
      this.isNamed(
        name,
        pathOf(node) === fileOf(this.tool) ? isNamedAfter : isNamedOnlyAfter,
      );
    const isOwn = (each: Node): boolean =>
      !this.holdsOther(each) &&
      (namesOfPiece(each).some(isNamed) ||
        (isTopLevel(each) && this.mayBeOwnFile(pathOf(each))));
    // Schemas and types in the tool's folder are its own, whoever else reads them.
    const isData = declaredBy(node).every(
      (each) => !isFunction(unwrap(heldBy(each) ?? each)),
    );
    if (
      isData &&
      isTopLevel(node) &&
      this.isOwnFolder(posix.dirname(pathOf(node)))
    )
      return true;
    const key = keyOf(node);
    const readers =
      declaredBy(node).length > 0
        ? declaredBy(node).flatMap((each) =>
            referencesOf(this.project)
              .to(each)
              .filter(({ isWholesale }) => !isWholesale)
              .map((use) => use.node),
          )
        : descendantsOf(
            node.getSourceFile(),
            SyntaxKind.PropertyAccessExpression,
          ).filter((access) => access.getName() === key);
    return (
      isOwn(node) &&
      readers.every(
        (reader) =>
          this.#around(reader) ??
          (!this.isInOther(reader) &&
            membersAround(reader).slice(-1).some(isOwn)),
      )
    );
  }

  #findOwnFiles(): void {
    const isBare = (node: Node): boolean =>
      !Node.isExpressionStatement(node) ||
      commonJsExport(node) !== undefined ||
      bindingOf(declarationOf(rootOf(node.getExpression()))) !== undefined;
    const isInFile = (node: Node): boolean =>
      isTopLevel(node)
        ? isBare(node)
        : this.#pieces.get(node)?.role === "export";
    const nodes = [...this.#pieces.keys()];
    for (const path of new Set(nodes.map(pathOf))) {
      const inside = nodes.filter((node) => pathOf(node) === path);
      const holdsCode = inside.some(
        (node) =>
          /^de/.test(this.#pieces.get(node)?.role ?? "") ||
          declaredBy(node).length > 0,
      );
      if (
        holdsCode &&
        this.mayBeOwnFile(path) &&
        inside.every(isInFile) &&
        (path === fileOf(this.tool) ||
          this.isOwnFolder(posix.dirname(path)) ||
          this.#ownsExportsOf(path))
      )
        this.#files.add(path);
    }
    for (const path of this.#files) {
      const of = nodes.find((node) => pathOf(node) === path);
      const { statements, uses } = loadersOf(this.project, path);
      for (const node of statements) this.#add({ node, role: "export", of });
      for (const use of uses) if (of) this.#addUse(use, of);
    }
  }

  #ownsExportsOf(path: string): boolean {
    return moduleStatements(sourcesOf(this.project).get(path)).every((node) =>
      this.#pieces.has(node),
    );
  }
}
