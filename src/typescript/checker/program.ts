import { getLibFiles, libFolderInMemoryPath } from "@ts-morph/common";
import { posix, resolve } from "node:path";
import { ts } from "ts-morph";
import { toProjectPath } from "../../files/paths.js";
import type { Span } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import { BOM } from "../syntax/parse.js";

/** A real program over the draft, with the packages that are installed. */
export interface Program {
  project: Project;
  program: ts.Program;
  checker: ts.TypeChecker;
  fileAt(path: string): ts.SourceFile | undefined;
  /** Where a node is in the project; nowhere for a package's or the language's. */
  spanOf(node: ts.Node): Span | undefined;
}

// One command opens several programs, and most of their files are alike.
const parsed = new Map<string, ts.SourceFile>();

export function openProgram(
  project: Project,
  roots: readonly string[],
): Program {
  const { root, draft } = project;
  const options = optionsOf(project);
  const settings = ts
    .createDocumentRegistry()
    .getKeyForCompilationSettings(options);
  const libs = new Map(
    getLibFiles().map(({ fileName, text }) => [posix.basename(fileName), text]),
  );
  const isOwn = (file: string): boolean => !/\bnode_modules\b/.test(file);
  const readFile = (file: string): string | undefined => {
    if (file.startsWith(libFolderInMemoryPath))
      return libs.get(posix.basename(file));
    const text = isOwn(file)
      ? draft.read(toProjectPath(root, file))
      : ts.sys.readFile(file);
    return text?.startsWith(BOM) ? text.slice(1) : text;
  };
  const drafted = draft
    .changes()
    .flatMap(({ path, after }) => (after ? absolute(root, path) : []));
  const host: ts.CompilerHost = {
    readFile,
    fileExists: (file) => drafted.includes(file) || ts.sys.fileExists(file),
    directoryExists: (folder) =>
      ts.sys.directoryExists(folder) ||
      drafted.some((file) => file.startsWith(posix.join(folder, "/"))),
    getDirectories: ts.sys.getDirectories,
    realpath: (file) => ts.sys.realpath?.(file) ?? file,
    getSourceFile(file, version) {
      const text = readFile(file);
      if (text === undefined) return undefined;
      const key = `${file}\0${settings}\0${JSON.stringify(version)}`;
      // Comments are most of a package's declarations, and slow to parse.
      const jsDocParsingMode = isOwn(file)
        ? ts.JSDocParsingMode.ParseAll
        : ts.JSDocParsingMode.ParseNone;
      const given =
        typeof version === "object" ? version : { languageVersion: version };
      if (parsed.get(key)?.text !== text)
        parsed.set(
          key,
          ts.createSourceFile(
            file,
            text,
            { ...given, jsDocParsingMode },
            isOwn(file),
          ),
        );
      return parsed.get(key);
    },
    getDefaultLibFileName: (given) =>
      posix.join(libFolderInMemoryPath, ts.getDefaultLibFileName(given)),
    getDefaultLibLocation: () => libFolderInMemoryPath,
    getCurrentDirectory: () => root,
    getCanonicalFileName: (file) => file,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    writeFile: () => undefined,
  };
  // Global types are declared in files that nothing imports.
  const ambient = draft.list().filter((path) => path.endsWith(".d.ts"));
  const program = ts.createProgram(
    [...roots, ...ambient.slice(0, MAX_AMBIENT)].map((path) =>
      absolute(root, path),
    ),
    options,
    host,
  );
  return {
    project,
    program,
    checker: program.getTypeChecker(),
    fileAt: (path) => program.getSourceFile(absolute(root, path)),
    spanOf(node) {
      const source = node.getSourceFile();
      if (!isOwn(source.fileName)) return undefined;
      const [start, end] = [node.getStart(), node.getEnd()];
      const { line } = source.getLineAndCharacterOfPosition(start);
      return {
        file: toProjectPath(root, source.fileName),
        line: line + 1,
        start,
        end,
      };
    },
  };
}

const MAX_AMBIENT = 200;

function absolute(root: string, path: string): string {
  return resolve(root, path).replaceAll("\\", "/");
}

function optionsOf(project: Project): ts.CompilerOptions {
  const own = sourcesOf(project).tsconfig.options;
  return {
    types: ["*"],
    strict: false,
    ...(own.module === undefined && { module: ts.ModuleKind.Preserve }),
    ...own,
    // Without it, `string | null` would read as `string`.
    strictNullChecks: true,
    allowJs: true,
    noEmit: true,
    skipLibCheck: true,
  };
}
