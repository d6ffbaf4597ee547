import { LocaleStringComparer } from "@ts-morph/common";
import { posix } from "node:path";
import { Project, type SourceFile, ts } from "ts-morph";
import { addressOfLine } from "../../model/contract.js";
import { invalid, type UserError } from "../../util/errors.js";

export const BOM = "\uFEFF";

const FILES_PER_PROJECT = 50;
const paths = new WeakMap<SourceFile, string>();
let project: Project | undefined;
let count = 0;

// ts-morph keeps a project's files in locale order, which loads ICU's tables. We never list them.
LocaleStringComparer.instance.compareTo = (a, b) =>
  a < b ? -1 : a > b ? 1 : 0;

/** Parses text held in memory. Nothing is type-checked, resolved or run. Positions do not count a leading BOM. */
export function parseSource(path: string, text: string): SourceFile {
  // A project keeps every file that it has parsed, so each serves only a few.
  if (!project || count % FILES_PER_PROJECT === 0)
    project = new Project({
      useInMemoryFileSystem: true,
      skipLoadingLibFiles: true,
      compilerOptions: { allowJs: true },
    });
  // A name of its own keeps an earlier parse of the path usable.
  const file = project.createSourceFile(
    `${count++}-${posix.basename(path)}`,
    text,
  );
  paths.set(file, path);
  return file;
}

/** The path that a node's file was parsed under. */
export function pathOf(node: { getSourceFile(): SourceFile }): string {
  return paths.get(node.getSourceFile()) ?? "";
}

export interface SyntaxProblem {
  file: string;
  line: number;
  message: string;
}

/** The first syntax error. */
export function syntaxError(file: SourceFile): SyntaxProblem | undefined {
  // Not public, but the public way builds a whole program first.
  const { parseDiagnostics } = file.compilerNode as unknown as {
    parseDiagnostics: ts.DiagnosticWithLocation[];
  };
  const [first] = parseDiagnostics;
  if (!first) return undefined;
  const { line } = file.getLineAndColumnAtPos(first.start);
  return {
    file: pathOf(file),
    line,
    message: ts.flattenDiagnosticMessageText(first.messageText, " "),
  };
}

// A walk of a deeper tree would overflow the stack.
const MAX_DEPTH = 500;

/** Where a file nests too deeply to be read, as a generated sum of thousands of terms does. */
export function depthProblem(file: SourceFile): SyntaxProblem | undefined {
  // Each level takes a node. The count is not public.
  const { nodeCount } = file.compilerNode as unknown as { nodeCount: number };
  if (nodeCount < MAX_DEPTH) return undefined;
  const deepest = (node: ts.Node, depth: number): ts.Node | undefined =>
    depth > MAX_DEPTH
      ? node
      : node.forEachChild((child) => deepest(child, depth + 1));
  const found = deepest(file.compilerNode, 0);
  return (
    found && {
      file: pathOf(file),
      line: file.getLineAndColumnAtPos(found.end).line,
      message: `It nests over ${MAX_DEPTH} levels deep.`,
    }
  );
}

export function assertParses(file: SourceFile): void {
  const problem = syntaxError(file);
  if (problem) throw cannotParse(problem);
}

export function cannotParse(problem: SyntaxProblem): UserError {
  return invalid(
    "syntax_error",
    `Cannot parse ${addressOfLine(problem)}: ${problem.message}`,
    "Fix the syntax error and run the command again.",
  );
}
