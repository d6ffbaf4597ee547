import { transform } from "esbuild";
import ts from "typescript";

// The arguments that src/bin/chunks.ts passes.
const SCOPE = "module,require,__filename,__dirname,__url,__import";

/** One of esbuild's ES modules as a script, which is all that V8 caches. */
export async function asScript(
  module: string,
  target: string,
): Promise<string> {
  const { code } = await transform(rewritten(module), {
    format: "cjs",
    minify: true,
    target,
  });
  return `(function(${SCOPE}){"use strict";var __module=module;${code}\n})`;
}

function rewritten(module: string): string {
  const file = ts.createSourceFile("chunk.js", module, ts.ScriptTarget.Latest);
  const edits: { start: number; end: number; text: string }[] = [];
  const assigned = new Set<string>();
  const visit = (node: ts.Node): void => {
    // Code that comes from V8's cache cannot `import()`, so the loader does it on its behalf.
    if (node.kind === ts.SyntaxKind.ImportKeyword)
      edits.push({
        start: node.getStart(file),
        end: node.end,
        text: "__import",
      });
    const target = targetOf(node);
    if (target) for (const name of variablesIn(target)) assigned.add(name);
    node.forEachChild(visit);
  };
  visit(file);

  const list = file.statements.at(-1);
  if (
    list &&
    ts.isExportDeclaration(list) &&
    list.exportClause &&
    ts.isNamedExports(list.exportClause)
  ) {
    // esbuild would put two getters before each export, and every call from another chunk would pay for them.
    const members = list.exportClause.elements.map(
      ({ name, propertyName = name }) =>
        assigned.has(propertyName.text)
          ? `get ${name.text}(){return ${propertyName.text}}`
          : `${name.text}:${propertyName.text}`,
    );
    edits.push({
      start: list.getStart(file),
      end: list.end,
      text: `__module.exports={${members.join()}};export{};`,
    });
  }
  return edits.reduceRight(
    (code, { start, end, text }) =>
      code.slice(0, start) + text + code.slice(end),
    module,
  );
}

/** What a node assigns to. */
function targetOf(node: ts.Node): ts.Node | undefined {
  if (ts.isForInStatement(node) || ts.isForOfStatement(node))
    return node.initializer;
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node))
    return node.operator === ts.SyntaxKind.PlusPlusToken ||
      node.operator === ts.SyntaxKind.MinusMinusToken
      ? node.operand
      : undefined;
  return ts.isBinaryExpression(node) &&
    node.operatorToken.kind >= ts.SyntaxKind.FirstAssignment &&
    node.operatorToken.kind <= ts.SyntaxKind.LastAssignment
    ? node.left
    : undefined;
}

function variablesIn(target: ts.Node): string[] {
  if (ts.isIdentifier(target)) return [target.text];
  const names: string[] = [];
  if (
    !ts.isPropertyAccessExpression(target) &&
    !ts.isElementAccessExpression(target)
  )
    target.forEachChild((child) => void names.push(...variablesIn(child)));
  return names;
}
