import { type SourceFile, ts } from "ts-morph";
import { mostCommon } from "../../util/collections.js";
import { indentAt } from "../../util/text.js";
import { isImportOrExport } from "../syntax/nodes.js";
import type { FormatOptions } from "./style.js";

/** How files are really written. What they give no sign of is left out. */
export function detectCodeStyle(files: readonly SourceFile[]): FormatOptions {
  const votes = files.map(({ compilerNode }) => votesOf(compilerNode));
  const winner = <Key extends keyof Votes>(
    key: Key,
  ): Votes[Key][number] | undefined =>
    mostCommon<Votes[Key][number]>(
      votes.flatMap((each): Votes[Key][number][] => each[key]),
    );
  const unit = winner("indent");
  const hasCommas = winner("trailingComma");
  const found = {
    singleQuote: winner("singleQuote"),
    semi: winner("semi"),
    bracketSpacing: winner("bracketSpacing"),
    useTabs: unit?.startsWith("\t"),
    tabWidth: unit?.startsWith(" ") ? unit.length : undefined,
    trailingComma: hasCommas === undefined || hasCommas ? undefined : "none",
    endOfLine: winner("endOfLine"),
  } satisfies FormatOptions;
  return Object.fromEntries(
    Object.entries(found).filter(([, value]) => value !== undefined),
  );
}

interface Votes {
  singleQuote: boolean[];
  semi: boolean[];
  bracketSpacing: boolean[];
  trailingComma: boolean[];
  indent: string[];
  endOfLine: ("lf" | "crlf")[];
}

function votesOf(file: ts.SourceFile): Votes {
  const { text } = file;
  const votes: Votes = {
    singleQuote: [],
    semi: [],
    bracketSpacing: [],
    trailingComma: [],
    indent: [],
    endOfLine: text.includes("\n")
      ? [text.includes("\r\n") ? "crlf" : "lf"]
      : [],
  };
  const visit = (node: ts.Node): void => {
    if (
      ts.isStringLiteral(node) &&
      !ts.isJsxAttribute(node.parent) &&
      !/['"]/.test(node.text)
    ) {
      votes.singleQuote.push(text[node.end - 1] === "'");
    } else if (
      ts.isImportDeclaration(node) ||
      ts.isVariableStatement(node) ||
      ts.isExpressionStatement(node)
    ) {
      votes.semi.push(text[node.end - 1] === ";");
    } else if (ts.isNamedImports(node) && node.elements.length > 0) {
      votes.bracketSpacing.push(/\s/.test(text.charAt(node.end - 2)));
    }
    const members = membersOf(node);
    const outer = members?.[0] && indentAt(text, node.getStart());
    const inner =
      members?.[0] &&
      /\n([ \t]+)$/.exec(
        text.slice(members[0].pos, members[0].getStart()),
      )?.[1];
    if (inner && outer !== undefined && inner.length > outer.length) {
      votes.indent.push(inner.slice(outer.length));
      if (!ts.isBlock(node)) votes.trailingComma.push(members.hasTrailingComma);
    }
    node.forEachChild(visit);
  };
  visit(file);
  return votes;
}

function membersOf(node: ts.Node): ts.NodeArray<ts.Node> | undefined {
  if (ts.isObjectLiteralExpression(node)) return node.properties;
  if (ts.isArrayLiteralExpression(node)) return node.elements;
  return ts.isBlock(node) ? node.statements : undefined;
}

/** The licence comment that most of the files open with. */
export function licenceHeader(files: readonly SourceFile[]): string {
  const headers = files.map((file) => {
    const text = file
      .getFullText()
      .replace(/^#!.*\s*/, "")
      .replaceAll("\r\n", "\n");
    const opening = /^(\/\*[^]*?\*\/|(\/\/.*\n)*\/\/.*)/.exec(text)?.[0] ?? "";
    return /copyright|licen[sc]e|spdx-|©/i.test(opening)
      ? `${opening}\n\n`
      : "";
  });
  return mostCommon(headers) ?? "";
}

/** Every module that a file imports or re-exports. */
export function specifiersOf(file: SourceFile): string[] {
  return file
    .getStatements()
    .filter(isImportOrExport)
    .flatMap((statement) => statement.getModuleSpecifierValue() || []);
}
