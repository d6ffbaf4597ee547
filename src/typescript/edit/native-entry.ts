import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { refused } from "../../util/errors.js";
import { literal } from "../../util/literal.js";
import { eolIn, indentAt } from "../../util/text.js";
import { bindingOf } from "../modules/bindings.js";
import { referencesOf } from "../modules/references.js";
import type { NativeSite } from "../sites/find-native.js";
import type { Style } from "../style/style.js";
import { isFunction, keyOf } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { bindingsOf } from "../syntax/scope.js";
import { lineOf } from "../syntax/span.js";
import { formatEntry } from "./entry.js";
import { insertEntries, styleAt } from "./insert-entries.js";
import { placeImports } from "./insert-imports.js";
import { columnsOf, indentUnit } from "./insert-list.js";
import { before, following } from "./insert-statements.js";
import { asLines, type Edit } from "./splice.js";

export type ImportLine = [name: string, from: string];

/** Whether a file takes its modules with `require`. */
export function usesRequire(node: Node): boolean {
  const file = node.getSourceFile();
  return (
    file.getImportDeclarations().length === 0 &&
    [...bindingsOf(file).values()].some(bindingOf)
  );
}

export function importCode(
  [name, from]: ImportLine,
  isCommonJs: boolean,
): string {
  return isCommonJs
    ? `const { ${name} } = require(${literal(from)});`
    : `import { ${name} } from ${literal(from)};`;
}

/** Imports the names that the file around a node lacks. */
export async function importEdits(
  node: Node,
  wanted: readonly ImportLine[],
  style: Style,
): Promise<Edit[]> {
  const file = node.getSourceFile();
  const { format } = styleAt(node, style);
  const lines = await Promise.all(
    wanted
      .filter(([name]) => !bindingsOf(file).has(name))
      .map(async (line) => ({
        code: await formatEntry(
          importCode(line, usesRequire(node)),
          "statement",
          format.printWidth ?? 80,
          format,
        ),
        sortKey: line[1],
      })),
  );
  return lines.length > 0 ? [placeLines(file, lines)] : [];
}

/** Adds lines of `import` or `require` beside a file's own. */
export function placeLines(
  file: SourceFile,
  lines: { code: string; sortKey: string }[],
): Edit {
  const last = [...bindingsOf(file).values()]
    .map(bindingOf)
    .findLast(Boolean)?.statement;
  const splices =
    usesRequire(file) && last
      ? [
          following(
            last,
            lines.map(({ code }) => code),
          ),
        ]
      : placeImports(file, [], lines);
  return { container: file, splices, added: lines.length };
}

/** Adds a statement after another, or first in a block. */
export async function statementEdit(
  after: Node,
  statement: string,
  style: Style,
): Promise<Edit> {
  const { format } = styleAt(after, style);
  const text = after.getSourceFile().getFullText();
  const outer = indentAt(text, after.getStart());
  const indent = Node.isBlock(after) ? outer + indentUnit(format) : outer;
  const code = await formatEntry(
    statement,
    "statement",
    (format.printWidth ?? 80) - columnsOf(indent, format),
    format,
  );
  if (!Node.isBlock(after))
    return {
      container: after.getParentOrThrow(),
      splices: [following(after, [code], true)],
      added: 1,
    };
  const [first] = after.getStatements();
  const eol = eolIn(text, after.getStart());
  const closing = after.getText().includes("\n") ? "" : eol + outer;
  return {
    container: after,
    splices: [
      first
        ? before(first, [code])
        : {
            start: after.getStart() + 1,
            text: asLines(code, indent, eol) + closing,
          },
    ],
    added: 1,
  };
}

/** Puts an entry in each of a site's lists. */
export function entryEdits(
  { lists, createsList }: NativeSite,
  entry: string,
  isRecord: boolean,
  sortKey: string,
  style: Style,
): Promise<Edit[]> {
  const code = createsList
    ? `tools: ${isRecord ? `{ ${entry} }` : `[${entry}]`}`
    : entry;
  return Promise.all(
    lists.map((list) =>
      insertEntries(
        list,
        [{ code, sortKey: createsList ? "tools" : sortKey }],
        { ...style, isEnforced: style.isEnforced || code.includes("\n") },
      ),
    ),
  );
}

/** Makes a low-level server's handler run a body for one name. */
export function dispatchEdit(
  handler: Node,
  name: string,
  bodyFor: (request: string) => string,
  style: Style,
): Promise<Edit> {
  const request = isFunction(handler) ? handler.getParameters()[0] : undefined;
  const block = isFunction(handler)
    ? handler.getBody()?.asKind(SyntaxKind.Block)
    : undefined;
  const called = request && keyOf(request);
  if (!block || called === undefined)
    throw refused(
      "no_safe_site",
      `The handler at ${lineOf(handler)} needs a body in braces, and its request as one parameter.`,
      "Write it as (request) => { … }, then run this again.",
    );
  return statementEdit(
    block,
    `if (${called}.params.name === ${literal(name)}) {\n${bodyFor(called)}\n}`,
    style,
  );
}

/** Whether another module can import a site's host. */
export function isHostExported(
  project: Project,
  { host }: NativeSite,
): boolean {
  const names = host
    ? [...referencesOf(project).exportedBy(pathOf(host.after)).values()].flat()
    : [];
  return host !== undefined && names.includes(host.name);
}
