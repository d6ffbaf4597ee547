import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { append } from "../../util/collections.js";
import { refused } from "../../util/errors.js";
import { literal } from "../../util/literal.js";
import { formatEntry } from "../edit/entry.js";
import { styleAt } from "../edit/insert-entries.js";
import { placeImports } from "../edit/insert-imports.js";
import { insertInList } from "../edit/insert-list.js";
import { following } from "../edit/insert-statements.js";
import type { Edit } from "../edit/splice.js";
import { hasGapAbove } from "../edit/trivia.js";
import { type Binding, bindingOf, moduleOf } from "../modules/bindings.js";
import { referencesOf } from "../modules/references.js";
import { specifier } from "../style/specifier.js";
import type { Style } from "../style/style.js";
import { pathOf } from "../syntax/parse.js";
import { bindingsOf, declarationOf } from "../syntax/scope.js";
import { lineOf } from "../syntax/span.js";
import type { Renamer } from "./renamer.js";

/** One name to import, written as the file that it is copied from imports it. */
interface Taken {
  binding: Binding;
  local: string;
  exported: string;
  specifier: string;
}

/** The imports that copied code needs in one file. */
export class Imports {
  readonly #project: Project;
  readonly #renamer: Renamer;
  readonly #into: string;
  /** The file as it is now, unless it is new. */
  readonly #file: SourceFile | undefined;
  readonly #taken = new Map<string, Taken>();
  readonly #lines = new Map<string, string>();

  constructor(
    project: Project,
    renamer: Renamer,
    into: string,
    file: SourceFile | undefined,
  ) {
    this.#project = project;
    this.#renamer = renamer;
    this.#into = into;
    this.#file = file;
  }

  /** Makes an imported name available, under its new name if it is the sibling's. */
  take(name: Node, binding: Binding): void {
    const renamed = this.#renamer.identifier(name);
    const local = renamed ?? name.getText();
    if (
      this.#file &&
      renamed === undefined &&
      (name.getSourceFile() === this.#file || bindingsOf(this.#file).has(local))
    )
      return;
    this.#taken.set(local, {
      binding,
      local,
      exported:
        renamed === undefined || /^(\*|default)$/.test(binding.name)
          ? binding.name
          : this.#renamer.word(binding.name),
      specifier: this.#renamer.specifier(
        binding.statement,
        binding.specifier,
        this.#into,
      ),
    });
  }

  /** Imports what another file declares. */
  takeDeclared(name: Node, style: Style): void {
    const text = name.getText();
    if (this.#file && bindingsOf(this.#file).has(text)) return;
    if (
      !referencesOf(this.#project)
        .exportedBy(pathOf(name))
        .get(declarationOf(name))
        ?.includes(text)
    )
      throw refused(
        "cannot_follow",
        `The new tool needs ${text}, from ${lineOf(name)}, which that file does not export.`,
        "Export it, then run this again.",
      );
    this.takeFrom(
      text,
      specifier(this.#into, pathOf(name), style),
      Node.isTypeReference(name.getParent()),
    );
  }

  takeFrom(name: string, from: string, isType = false): void {
    if (!this.#file || !bindingsOf(this.#file).has(name))
      this.#lines.set(
        name,
        `import ${isType ? "type " : ""}{ ${name} } from ${literal(from)};`,
      );
  }

  /** Adds a line that a template gives, unless the file has its names. */
  takeLine(line: string): void {
    const names =
      line.replace(/from\s*["'][^]*/, "").match(/[\w$]+(?=\s*[,}]|\s*$)/g) ??
      [];
    const bound = this.#file && bindingsOf(this.#file);
    if (!bound || !names.every((name) => bound.has(name)))
      this.#lines.set(line, line);
  }

  /** For a new file: its imports in the order and the groups of the original's. */
  code(): string {
    const groups = [...this.#groups()].sort(
      ([a], [b]) => a.getPos() - b.getPos(),
    );
    const lines = groups.map(([statement, names], index) => {
      const above = groups[index - 1]?.[0];
      const between = [statement, ...statement.getPreviousSiblings()].filter(
        (each) => above && each.getPos() > above.getPos(),
      );
      return (
        (between.some(hasGapAbove) ? "\n" : "") + statementOf(statement, names)
      );
    });
    return [...lines, ...this.#lines.values()].join("\n");
  }

  /** For a file that is there. */
  async edits(projectStyle: Style): Promise<Edit[]> {
    const file = this.#file;
    if (!file) return [];
    const { format } = styleAt(file, projectStyle);
    const formatted = (code: string): Promise<string> =>
      formatEntry(code, "statement", format.printWidth ?? 80, format);
    const edits: Edit[] = [];
    const lines = [...this.#lines.values()].map((code) => ({
      code,
      sortKey: /["'](.*)["']/.exec(code)?.[1] ?? "",
    }));
    for (const [statement, names] of this.#groups()) {
      const isSameModule =
        statement.getSourceFile() === file &&
        names.every((each) => each.specifier === each.binding.specifier);
      const list =
        isSameModule &&
        statement.getFirstDescendantByKind(SyntaxKind.NamedImports);
      const code = statementOf(statement, names);
      if (list)
        edits.push(
          insertInList(
            list,
            names.map((each) => ({
              code: specifierOf(each),
              sortKey: each.exported,
            })),
            format,
          ),
        );
      else if (Node.isImportDeclaration(statement))
        lines.push({ code, sortKey: names[0]?.specifier ?? "" });
      else {
        const last =
          statement.getSourceFile() === file
            ? statement
            : [...bindingsOf(file).values()].map(bindingOf).findLast(Boolean)
                ?.statement;
        if (last)
          edits.push({
            container: last.getParentOrThrow(),
            splices: [following(last, [await formatted(code)])],
            added: 1,
          });
      }
    }
    if (lines.length === 0) return edits;
    for (const line of lines) line.code = await formatted(line.code);
    const local = file.getImportDeclarations().filter(
      (statement) =>
        moduleOf(this.#project, {
          statement,
          specifier: statement.getModuleSpecifierValue(),
        }) !== undefined,
    );
    return [
      ...edits,
      {
        container: file,
        splices: placeImports(file, local, lines),
        added: lines.length,
      },
    ];
  }

  #groups(): Map<Node, Taken[]> {
    const groups = new Map<Node, Taken[]>();
    const all = [...this.#taken.values()].sort(
      (a, b) => a.binding.declaration.getPos() - b.binding.declaration.getPos(),
    );
    for (const taken of all) append(groups, taken.binding.statement, taken);
    return groups;
  }
}

function specifierOf({
  binding: { declaration, statement },
  local,
  exported,
}: Taken): string {
  const type =
    Node.isImportSpecifier(declaration) && declaration.isTypeOnly()
      ? "type "
      : "";
  return (
    type +
    (local === exported
      ? local
      : `${exported}${Node.isImportDeclaration(statement) ? " as" : ":"} ${local}`)
  );
}

function statementOf(statement: Node, names: readonly Taken[]): string {
  const from = literal(names[0]?.specifier);
  const named = names.filter(
    ({ binding }) =>
      Node.isImportSpecifier(binding.declaration) ||
      Node.isBindingElement(binding.declaration),
  );
  const whole = names.filter((each) => !named.includes(each));
  const list =
    named.length > 0 ? [`{ ${named.map(specifierOf).join(", ")} }`] : [];
  if (!Node.isImportDeclaration(statement))
    return `const ${whole[0]?.local ?? list[0]} = require(${from});`;
  const clause = [
    ...whole.map(({ exported, local }) =>
      exported === "*" ? `* as ${local}` : local,
    ),
    ...list,
  ];
  const attributes = statement.getAttributes()?.getText() ?? "";
  return `import ${statement.isTypeOnly() ? "type " : ""}${clause.join(", ")} from ${from} ${attributes};`;
}
