import { posix } from "node:path";
import { Node, SyntaxKind } from "ts-morph";
import { fileOf } from "../../model/contract.js";
import { capitalize, CASES, words } from "../../model/name.js";
import { caseOf, isNamedAfter, renamed } from "../../model/renaming.js";
import { asVerb } from "../../model/verbs.js";
import { stemOf } from "../../project/files.js";
import { propertyKey } from "../../util/literal.js";
import { escapeRegExp } from "../../util/text.js";
import { mergedOf } from "../definitions/repo-tools.js";
import type { Footprint } from "../footprint/footprint.js";
import { declaredBy, namesOfPiece } from "../footprint/pieces.js";
import { bindingOf, declarationBehind, moduleOf } from "../modules/bindings.js";
import { isAssignment, isLabel } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf } from "../syntax/scope.js";

/** Gives all that is named after a sibling the new tool's name: identifiers, strings and paths. */
export class Renamer {
  readonly #sibling: Footprint;
  readonly #name: string;
  readonly #dir: string | undefined;
  /** Names such as `schema` that would clash in a file that both tools are in. */
  readonly #clashing: Set<string>;

  constructor(sibling: Footprint, name: string, dir: string | undefined) {
    this.#sibling = sibling;
    this.#name = name;
    this.#dir = dir;
    this.#clashing = new Set(
      sibling.pieces
        .filter(
          ({ node }) =>
            !sibling.ownFiles.has(pathOf(node)) && declaredBy(node).length > 0,
        )
        .flatMap(({ node }) => namesOfPiece(node)),
    );
  }

  /** An identifier's new text, if it stands for something of the sibling's. */
  identifier(node: Node): string | undefined {
    if (!this.#readsRecord(node))
      return this.#isOwn(node) ? this.word(node.getText()) : undefined;
    return propertyKey(this.#name) === this.#name
      ? this.#name
      : this.word(node.getText());
  }

  word(text: string): string {
    if (
      text === this.#sibling.name &&
      /[_A-Z]/.test(text) &&
      propertyKey(this.#name) === this.#name
    )
      return this.#name;
    const from = this.#sourceOf(text);
    if (from !== undefined) return renamed(text, from, this.#name, "camel");
    return this.#clashing.has(text)
      ? CASES.camel(this.#name) + capitalize(text)
      : text;
  }

  /** A string's new text. The name is replaced where it is a word of its own. */
  text(node: Node, text: string): string {
    const { name, tool } = this.#sibling;
    const written = mergedOf(tool).readings.flatMap(
      (each) => each.fields.values.name?.value ?? [],
    );
    const isOrigin = written.some(
      (value) => value.kind === "literal" && value.origins.includes(node),
    );
    if (isOrigin && text !== name) {
      // A helper puts its own prefix before what is written.
      const prefix = name.endsWith(text)
        ? name.slice(0, -text.length)
        : undefined;
      if (prefix === undefined) return renamed(text, name, this.#name, "kebab");
      return this.#name.startsWith(prefix)
        ? this.#name.slice(prefix.length)
        : this.#name;
    }
    return text.replace(
      new RegExp(`(?<![a-zA-Z\\d])${escapeRegExp(name)}(?![\\w-])`, "g"),
      () => this.#name,
    );
  }

  /** Where the copy of one of the sibling's files goes. Any other file stays. */
  path(path: string): string {
    if (!this.#sibling.ownFiles.has(path)) return path;
    const { project, tool } = this.#sibling;
    const [folder, base] = [posix.dirname(path), posix.basename(path)];
    const neighbours = project.files
      .withRole("source")
      .filter((each) => posix.dirname(each) === folder);
    const usual =
      caseOf(neighbours.map((each) => stemOf(each).replace(/\..*/, ""))) ??
      caseOf([this.#name]) ??
      "kebab";
    const rename = (segment: string, from = this.#sourceOf(segment)): string =>
      from === undefined
        ? segment
        : renamed(segment, from, this.#nameAfter(from), usual);
    const isOwnFolder = this.#sibling.isOwnFolder(folder);
    const parent = isOwnFolder ? posix.dirname(folder) : folder;
    const isHome = folder === posix.dirname(fileOf(tool));
    const [stem = ""] = base.split(".");
    return posix.join(
      (isHome ? this.#dir : undefined) ?? parent,
      isOwnFolder
        ? rename(
            posix.basename(folder),
            this.#sourceOf(posix.basename(folder)) ?? posix.basename(folder),
          )
        : "",
      rename(stem, this.#sourceOf(stem) ?? (isOwnFolder ? undefined : stem)) +
        base.slice(stem.length),
    );
  }

  /** A module's specifier, as the file `into` would write it. */
  specifier(statement: Node, specifier: string, into: string): string {
    const from = pathOf(statement);
    const target = moduleOf(this.#sibling.project, { statement, specifier });
    if (target === undefined) return specifier;
    const moved = this.path(target);
    const isRelative = specifier.startsWith(".");
    if (
      moved === target &&
      (!isRelative || posix.dirname(from) === posix.dirname(into))
    )
      return specifier;

    const ending = /\.[cm]?[jt]sx?$|\.json$/.exec(specifier)?.[0] ?? "";
    const namesFolder =
      stemOf(target) === "index" && stemOf(specifier) !== "index";
    const spelt = (path: string): string =>
      namesFolder ? posix.dirname(path) : path.replace(/\.\w+$/, ending);
    const [old, next, given] = [
      spelt(target).split("/"),
      spelt(moved).split("/"),
      specifier.split("/"),
    ];
    const shared = old.findIndex((segment, at) => segment !== next[at]);
    const tail = old.slice(shared);
    if (!isRelative && given.slice(-tail.length).join() === tail.join())
      return [...given.slice(0, -tail.length), ...next.slice(shared)].join("/");
    const relative = posix.relative(posix.dirname(into), spelt(moved)) || ".";
    return relative.startsWith(".") ? relative : `./${relative}`;
  }

  /** The new name, less the service that both tools' names start with, where a path leaves that out. */
  #nameAfter(stem: string): string {
    const [service = "", ...rest] = words(this.#name);
    const isLeftOut =
      words(this.#sibling.name)[0] === service &&
      !words(stem).includes(service) &&
      !asVerb(service);
    return isLeftOut && rest.length > 0 ? rest.join("_") : this.#name;
  }

  #sourceOf(text: string): string | undefined {
    const { name, tool } = this.#sibling;
    // A default export is known by a keyword, which is no name of the tool's.
    return [name, tool.source.identifier].find(
      (each) => each && each !== "default" && isNamedAfter(text, each),
    );
  }

  /** A record's member, in a value or a type, has the name that the model sees. */
  #readsRecord(node: Node): boolean {
    const parent = node.getParentOrThrow();
    const isMember = Node.isQualifiedName(parent)
      ? parent.getRight() === node
      : Node.isPropertyAccessExpression(parent) &&
        parent.getNameNode() === node &&
        parent.getParentIfKind(SyntaxKind.CallExpression)?.getExpression() !==
          parent;
    return isMember && node.getText() === this.#sibling.name;
  }

  #isOwn(node: Node): boolean {
    const sibling = this.#sibling;
    const isDeclared = (declaration: Node | undefined): boolean => {
      const piece = declaration && sibling.pieceAround(declaration)?.node;
      return (
        piece !== undefined &&
        [piece, ...declaredBy(piece)].some((each) => each === declaration)
      );
    };
    const parent = node.getParentOrThrow();
    if (
      Node.isPropertyAccessExpression(parent) &&
      parent.getNameNode() === node
    ) {
      const isTarget =
        isAssignment(parent.getParent()) &&
        this.#sourceOf(node.getText()) !== undefined;
      return (
        this.#sourceOf(node.getText()) !== undefined &&
        (isTarget || isDeclared(declarationBehind(sibling.project, parent)))
      );
    }

    if (Node.isExportSpecifier(parent) || Node.isNamespaceExport(parent))
      return true;
    if (isLabel(node.compilerNode))
      return (
        isDeclared(parent) ||
        (Node.isFunctionExpression(parent) &&
          this.#sourceOf(node.getText()) !== undefined)
      );
    const declaration = declarationOf(node);
    const binding = bindingOf(declaration);
    if (!binding) return isDeclared(declaration);
    const module = moduleOf(sibling.project, binding);
    return (
      module !== undefined &&
      (sibling.ownFiles.has(module) ||
        (this.#sourceOf(node.getText()) !== undefined &&
          isDeclared(declarationBehind(sibling.project, node))))
    );
  }
}
