import { ts } from "ts-morph";

const { TypeFlags, SymbolFlags, ModifierFlags } = ts;

export interface Field {
  symbol: ts.Symbol;
  type: ts.Type;
  isOptional: boolean;
}

/** An object's public data: neither its methods, nor what only its class can see. */
export function fieldsOf(checker: ts.TypeChecker, type: ts.Type): Field[] {
  const inherited = (type.getBaseTypes() ?? [])
    .flatMap((base) => fieldsOf(checker, base))
    .map(({ symbol }) => symbol.name);
  // The checker lists a parent's fields last.
  const place = ({ name }: ts.Symbol): number =>
    inherited.includes(name) ? inherited.indexOf(name) : inherited.length;
  const fields = type
    .getProperties()
    .toSorted((a, b) => place(a) - place(b))
    .filter(
      (symbol) =>
        !isHidden(symbol) &&
        !(symbol.flags & SymbolFlags.Method) &&
        !isClassMember(symbol, SymbolFlags.Accessor),
    )
    .map((symbol) => ({
      symbol,
      type: checker.getTypeOfSymbol(symbol),
      isOptional: (symbol.flags & SymbolFlags.Optional) !== 0,
    }));
  return fields.filter(
    ({ type }) => !(checker.getNonNullableType(type).flags & TypeFlags.Never),
  );
}

function isHidden(symbol: ts.Symbol): boolean {
  const { valueDeclaration: declaration, escapedName } = symbol;
  const flags = declaration ? ts.getCombinedModifierFlags(declaration) : 0;
  return (
    (flags & ModifierFlags.NonPublicAccessibilityModifier) !== 0 ||
    /^__[@#]/.test(String(escapedName))
  );
}

function isClassMember(symbol: ts.Symbol, kind: ts.SymbolFlags): boolean {
  const owner = symbol.valueDeclaration?.parent;
  return (symbol.flags & kind) !== 0 && !!owner && ts.isClassLike(owner);
}

/**
 * Whether a value of the type is more than its data. JSON can make nothing
 * that has a method, and can send the fields of the project's own classes.
 */
export function isAppObject(
  checker: ts.TypeChecker,
  type: ts.Type,
  isInput: boolean,
): boolean {
  if (type.getCallSignatures().length + type.getConstructSignatures().length)
    return true;
  const methods = type
    .getProperties()
    .filter(({ flags }) => !(flags & SymbolFlags.Optional))
    .filter((each) => each.flags & SymbolFlags.Method || isHidden(each));
  if (isInput) return methods.length > 0;
  return (
    methods.length > 0 &&
    (fieldsOf(checker, type).length === 0 ||
      methods.some(
        ({ valueDeclaration }) =>
          valueDeclaration?.getSourceFile().isDeclarationFile,
      ))
  );
}

/** Whether it is one of these classes of the language or the platform. */
export function isNamed(type: ts.Type, ...names: string[]): boolean {
  const symbol = type.getSymbol();
  return (
    names.includes(symbol?.name ?? "") &&
    (symbol?.declarations ?? []).some(
      (each) => each.getSourceFile().isDeclarationFile,
    )
  );
}

export function isNullish(
  type: ts.Type,
  kinds: ts.TypeFlags = TypeFlags.Null | TypeFlags.VoidLike,
): boolean {
  return (type.isUnion() ? type.types : [type]).some(
    ({ flags }) => flags & kinds,
  );
}

/** A doc comment's text, with its lines joined and its paragraphs kept. */
export function docsOf(
  checker: ts.TypeChecker,
  documented: ts.Symbol | ts.Signature,
): string {
  return prose(
    ts.displayPartsToString(documented.getDocumentationComment(checker)),
  );
}

export function prose(text: string): string {
  return text
    .replace(/\{@link\w* +([^}]*?) *\}/g, "$1")
    .replace(/\r\n?/g, "\n")
    .replace(/(?<=\S) *\n *(?![\s*-]|\d+\. )/g, " ")
    .replace(/^\s*- (?![^]*\n\s*- )/, "")
    .trim();
}
