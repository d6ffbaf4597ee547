import { Node, SyntaxKind } from "ts-morph";
import { KNOWN_FRAMEWORKS } from "../../frameworks/index.js";
import { fileOf, type Span } from "../../model/contract.js";
import { readLintRules } from "../../project/lint.js";
import { remembered } from "../../util/collections.js";
import { refused } from "../../util/errors.js";
import { insertBeside, styleLike } from "../edit/insert-beside.js";
import { sortKeyOf } from "../edit/order.js";
import { applyEdits, type Edit } from "../edit/splice.js";
import type { Footprint, Piece } from "../footprint/footprint.js";
import { declaredBy, isTopLevel, membersAround } from "../footprint/pieces.js";
import { localName } from "../function-call/import-names.js";
import { joinUnion } from "../mentions/join-mentions.js";
import { bindingOf, declarationBehind, moduleOf } from "../modules/bindings.js";
import { referencesOf } from "../modules/references.js";
import { sourcesOf } from "../modules/sources.js";
import { licenceHeader } from "../style/code-style.js";
import { formatCode } from "../style/format.js";
import type { Style } from "../style/style.js";
import {
  isImportOrExport,
  isLabel,
  isWithin,
  keyOf,
  stringOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf, exportedLocals } from "../syntax/scope.js";
import { lineOf, spanOf } from "../syntax/span.js";
import { fillContract } from "./fill-contract.js";
import { fillOwnFields } from "./fill-own-fields.js";
import { Imports } from "./imports.js";
import { Printer } from "./printer.js";
import { Renamer } from "./renamer.js";
import { type CloneRequest, type Cloning, emptyReport } from "./request.js";
import { Rewriter } from "./rewrite.js";
import { assertSelfContained } from "./self-contained.js";

/** A sibling's code, written again for a new tool. Nothing is in the draft until `write` is called. */
export class Clone {
  readonly report = emptyReport();
  /** The new text of each statement or member, by the one that it is copied from. */
  readonly #codes = new Map<Node, string>();
  readonly #imports = new Map<string, Imports>();
  readonly #cloning: Cloning;
  readonly #renamer: Renamer;
  readonly #rewriter: Rewriter;
  readonly #style: Style;

  /** `pieces` are the sibling's that the new tool is to have too. A dependency is copied only if the copies read it. */
  constructor(
    request: CloneRequest,
    peers: Footprint[],
    pieces: readonly Piece[],
    style: Style,
  ) {
    const { sibling, spec, dir } = request;
    this.#style = style;
    this.#renamer = new Renamer(sibling, spec.name, dir);
    this.#cloning = {
      ...request,
      peers,
      framework: KNOWN_FRAMEWORKS.find(
        ({ id }) => id === sibling.tool.framework,
      ),
      lint: readLintRules(sibling.project),
      printer: new Printer((node) => this.#rewriter.rewrite(node)),
      report: this.report,
      calleeIn: (path) => this.#calleeIn(path),
    };
    this.#rewriter = new Rewriter(this.#cloning, this.#renamer);

    const wanted = pieces.filter(
      ({ role }) => role !== "dependency" && role !== "export",
    );
    fillContract(this.#cloning);
    fillOwnFields(
      this.#cloning,
      (node) =>
        !sibling.pieces.some(
          (piece) =>
            /^(use|mention)$/.test(piece.role) &&
            isWithin(node, piece.node) &&
            !wanted.includes(piece),
        ),
    );
    for (const { node } of wanted)
      if (!this.#cloning.printer.isDropped(declaredBy(node)[0] ?? node))
        this.#copy(node);
    for (const { node, role, of } of pieces)
      if (role === "export" && of && this.#codes.has(of)) this.#copy(node);
    if (this.report.needsZod)
      this.#importsOf(fileOf(sibling.tool)).takeFrom("z", "zod");
  }

  /** The places in files that were there, beside which the new code goes. */
  get places(): Span[] {
    return [...this.#codes.keys()]
      .filter((node) => !this.#isInOwnFile(node))
      .map(spanOf);
  }

  /** `more` are other edits, made from the files as they are now. */
  async write(more: readonly Edit[]): Promise<void> {
    const { project } = this.#cloning.sibling;
    const nodes = [...this.#codes.keys()].sort(
      (a, b) => a.getPos() - b.getPos(),
    );
    const edits = [...more];
    const files = new Map<string, string>();
    for (const path of new Set(nodes.map(pathOf))) {
      const inside = nodes.filter((node) => pathOf(node) === path);
      if (this.#cloning.sibling.ownFiles.has(path))
        files.set(this.#renamer.path(path), await this.#newFile(path, inside));
      else {
        edits.push(...(await this.#importsOf(path).edits(this.#style)));
        for (const node of inside) edits.push(await this.#editFor(node));
      }
    }
    for (const [path, text] of files) {
      if (project.draft.exists(path))
        throw refused(
          "file_exists",
          `${path} already exists.`,
          "Choose another name or --dir, or move that file away.",
        );
      project.draft.write(path, text);
    }
    applyEdits(project, edits);
    const { work } = this.report;
    if (work) work.file = this.#renamer.path(work.file);
    assertSelfContained(
      this.#cloning,
      nodes,
      [...this.#codes.values()],
      (path) => this.#renamer.path(path),
    );
  }

  #calleeIn(path: string): string {
    const { sibling, spec } = this.#cloning;
    const file = sourcesOf(sibling.project).get(path);
    const copies = sibling.pieces
      .filter(({ node }) => pathOf(node) === path)
      .flatMap(({ node }) => declaredBy(node))
      .map((each) => this.#renamer.word(keyOf(each) ?? ""));
    return spec.call
      ? localName(sibling.project, file, spec.call.callee, copies)
      : "";
  }

  #copy(node: Node): void {
    if (this.#codes.has(node)) return;
    const { sibling, printer, onDefinition } = this.#cloning;
    const path = pathOf(node);
    const statement = Node.isExportSpecifier(node)
      ? node.getExportDeclaration()
      : undefined;
    const from = statement?.getModuleSpecifierValue();
    // A barrel has one line for each file.
    const isLine =
      statement &&
      (this.#isInOwnFile(node) ||
        (from !== undefined &&
          sibling.ownFiles.has(
            moduleOf(sibling.project, { statement, specifier: from }) ?? "",
          )));
    const object =
      this.#isInOwnFile(node) && !isTopLevel(node)
        ? node.getParentIfKind(SyntaxKind.ObjectLiteralExpression)
        : undefined;
    const whole =
      (isLine && statement) || (object && membersAround(object).at(-1)) || node;
    if (whole !== node) {
      const list = node.getParentOrThrow();
      const kept = list
        .forEachChildAsArray()
        .filter(
          (each) =>
            each === node ||
            sibling.pieces.some(
              (piece) =>
                piece.node === each && piece.of && this.#codes.has(piece.of),
            ),
        );
      printer.replace(
        list,
        () => `{ ${kept.map((each) => printer.print(each)).join(", ")} }`,
      );
    }

    this.#rewriter.into = this.#renamer.path(path);
    printer.names.clear();
    this.#codes.set(whole, "");
    const printed = printer.print(whole);
    const isDefinition =
      node ===
      (sibling.pieceAround(sibling.definition) ?? sibling.pieces.at(-1))?.node;
    const given = isDefinition ? onDefinition?.(printed) : undefined;
    const [lines = ""] =
      /^(\s*import [^;]*?["'];?\s*\n)*/.exec(given ?? "") ?? [];
    const code = given?.slice(lines.length) ?? printed;
    this.#codes.set(whole, code);
    this.#assertFree(whole);
    for (const line of lines.split(/(?=^\s*import )/m))
      if (line.trim()) this.#importsOf(path).takeLine(line.trim());
    for (const name of [...printer.names])
      if (code.includes(this.#renamer.identifier(name) ?? name.getText()))
        this.#provide(name, path);
  }

  /** Sees to it that a name in the copied code means something there. */
  #provide(name: Node, path: string): void {
    const { sibling } = this.#cloning;
    const parent = name.getParentOrThrow();
    const isMemberName =
      Node.isPropertyAccessExpression(parent) && parent.getNameNode() === name;
    const isExportOfImport =
      exportedLocals(name.getSourceFile()).includes(name) &&
      bindingOf(declarationOf(name)) !== undefined;
    if (isLabel(name.compilerNode) && !isMemberName && !isExportOfImport)
      return;
    const isOwn = this.#renamer.identifier(name) !== undefined;
    const target = isOwn
      ? declarationBehind(sibling.project, isMemberName ? parent : name)
      : undefined;
    const piece = target && sibling.pieceAround(target);
    if (piece) this.#copy(piece.node);
    if (isMemberName) return;

    const declaration = declarationOf(name);
    const binding = bindingOf(declaration);
    if (binding) return this.#importsOf(path).take(name, binding);
    const [statement] = declaration ? membersAround(declaration) : [];
    if (
      !declaration ||
      !statement ||
      piece ||
      !isTopLevel(statement) ||
      !declaredBy(statement).some((each) => isWithin(declaration, each)) ||
      Node.isParameterDeclaration(declaration) ||
      (!Node.isVariableStatement(statement) && statement !== declaration)
    )
      return;
    if (
      Node.isBindingElement(declaration) &&
      declaration.getFirstAncestorByKind(SyntaxKind.Parameter)
    )
      return;
    const isExported = referencesOf(sibling.project)
      .exportedBy(pathOf(name))
      .has(declaration);
    if (pathOf(name) === path && !this.#isInOwnFile(name)) return;
    if (pathOf(name) === path && !isExported) this.#copy(statement);
    else this.#importsOf(path).takeDeclared(name, this.#style);
  }

  #assertFree(node: Node): void {
    if (this.#isInOwnFile(node)) return;
    for (const name of declaredBy(node).flatMap((each) => keyOf(each) ?? [])) {
      const taken = declarationOf(node, this.#renamer.word(name));
      if (taken)
        throw refused(
          "tool_exists",
          `The new tool's code would be called ${this.#renamer.word(name)}, which is taken at ${lineOf(taken)}.`,
          "Choose another name, or rename that.",
        );
    }
  }

  async #newFile(path: string, nodes: readonly Node[]): Promise<string> {
    const file = sourcesOf(this.#cloning.sibling.project).get(path);
    const directives = file
      .getStatements()
      .filter(
        (each) =>
          Node.isExpressionStatement(each) &&
          stringOf(each.getExpression()) !== undefined,
      );
    const parts = [
      directives.map((each) => each.getText()).join("\n"),
      this.#importsOf(path).code(),
      ...nodes.map((node) => this.#codes.get(node)),
    ];
    const { format } = this.#style.isEnforced
      ? this.#style
      : styleLike(file, this.#style);
    return formatCode(
      licenceHeader([file]) + parts.filter(Boolean).join("\n\n"),
      format,
    );
  }

  #editFor(model: Node): Promise<Edit> | Edit {
    const { spec, sibling, siblings } = this.#cloning;
    const container = model.getParent();
    if (Node.isUnionTypeNode(container)) return joinUnion(container, [spec]);
    const key = sortKeyOf(model);
    return insertBeside(
      {
        model,
        code: this.#codes.get(model) ?? "",
        sortKey:
          key === undefined || key === sibling.name
            ? spec.name
            : isImportOrExport(model)
              ? this.#renamer.specifier(model, key, pathOf(model))
              : this.#renamer.word(key),
        // A declaration stays next to the sibling's, and so before all that reads it.
        isPeer: (member) =>
          declaredBy(model).length === 0 && siblings.namedIn(member).size > 0,
      },
      this.#style,
    );
  }

  #importsOf(path: string): Imports {
    const { project, ownFiles } = this.#cloning.sibling;
    return remembered(
      this.#imports,
      path,
      () =>
        new Imports(
          project,
          this.#renamer,
          this.#renamer.path(path),
          ownFiles.has(path) ? undefined : sourcesOf(project).get(path),
        ),
    );
  }

  #isInOwnFile(node: Node): boolean {
    return this.#cloning.sibling.ownFiles.has(pathOf(node));
  }
}
