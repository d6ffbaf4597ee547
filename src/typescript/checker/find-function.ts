import { ts } from "ts-morph";
import type { FunctionCall } from "../../model/function-call.js";
import { CASES } from "../../model/name.js";
import { stemOf } from "../../project/files.js";
import { invalid } from "../../util/errors.js";
import { counted, nearest, quote, shellWord } from "../../util/text.js";
import type { Program } from "./program.js";

export interface FoundFunction {
  callee: FunctionCall["callee"];
  symbol: ts.Symbol;
  /** One for each overload. */
  signatures: [ts.Signature, ...ts.Signature[]];
}

const MAX_SHOWN = 12;

/** A file's exported function of that name; with no name, its only one. */
export function findFunction(
  program: Program,
  file: string,
  name: string | undefined,
): FoundFunction {
  const all = exportedFunctions(program, file);
  const found = all.filter(
    ({ callee }) =>
      name === undefined || [callee.exported, callee.name].includes(name),
  );
  const exact = found.find(({ callee }) => callee.exported === name);
  const [only, another] = exact ? [exact] : found;
  if (only && !another) return only;

  const names = all.map(({ callee }) => callee.name);
  const meant = name === undefined ? undefined : nearest(name, names);
  const choices = (meant === undefined ? names : [meant])
    .slice(0, MAX_SHOWN)
    .map((each) => `\n  --from ${shellWord(`${file}#${each}`)}`);
  throw invalid(
    "unknown_function",
    name === undefined
      ? `${file} exports ${counted(all.length, "function")}.`
      : `${file} exports no function called ${quote(name)}.`,
    choices.length > 0
      ? `Export the one you mean, or pick one:${choices.join("")}`
      : "Export it. For a method, export a function that calls it.",
  );
}

function exportedFunctions(program: Program, file: string): FoundFunction[] {
  const { checker } = program;
  return exportsOf(program, file).flatMap((exported) => {
    const symbol =
      exported.flags & ts.SymbolFlags.Alias
        ? checker.getAliasedSymbol(exported)
        : exported;
    const [first, ...others] = checker
      .getTypeOfSymbol(symbol)
      .getCallSignatures();
    if (!first) return [];
    const isDefault = /^(default|export=)$/.test(exported.name);
    const own =
      symbol.valueDeclaration &&
      ts.getNameOfDeclaration(symbol.valueDeclaration);
    const name = !isDefault
      ? exported.name
      : own && ts.isIdentifier(own) && own.text !== "exports"
        ? own.text
        : CASES.camel(stemOf(file));
    return {
      callee: { name, exported: isDefault ? "default" : name, from: { file } },
      symbol,
      signatures: [first, ...others],
    };
  });
}

/** What a module exports, also through `module.exports`. */
export function exportsOf(
  { checker, fileAt }: Program,
  file: string,
): ts.Symbol[] {
  // A CommonJS file's symbol is not public.
  const { symbol } = (fileAt(file) ?? {}) as { symbol?: ts.Symbol };
  if (!symbol) return [];
  const whole = symbol.exports?.get(ts.InternalSymbolName.ExportEquals);
  const members = whole
    ? checker.getTypeOfSymbol(whole).getProperties()
    : checker.getExportsOfModule(symbol);
  return [...(whole ? [whole] : []), ...members];
}
