import { dirname, join, resolve } from "node:path";
import { ts } from "ts-morph";
import { toProjectPath } from "../../files/paths.js";
import { nearestFile, type Project } from "../../project/project.js";
import { isRecord, parseJsonObject, stringsIn } from "../../util/json.js";

export interface TsSettings {
  /** The options that the project's code is compiled with. */
  options: ts.CompilerOptions;
  /** Whether the compiler resolves imports as Node does, or as a bundler does. */
  resolution: "node" | "bundler" | undefined;
  /** The project paths, less their extension, that a path alias may stand for. */
  expandAlias(specifier: string): string[];
}

interface Tsconfig {
  options: ts.CompilerOptions;
  references: string[];
}

/** Reads the nearest tsconfig, with what it extends and references. */
export function readTsSettings(project: Project): TsSettings {
  const { root, draft } = project;
  const nearest =
    nearestFile(project, "tsconfig.json") ??
    nearestFile(project, "jsconfig.json");
  const main = nearest === undefined ? [] : [load(project, nearest)];
  const referenced = main
    .flatMap(({ references }) => references)
    .map((file) =>
      toProjectPath(
        root,
        file.endsWith(".json") ? file : join(file, "tsconfig.json"),
      ),
    )
    .filter((path) => draft.exists(path));
  const all = [...main, ...referenced.map((path) => load(project, path))].map(
    ({ options }) => options,
  );
  const mode = all
    .map(({ moduleResolution, module }) =>
      moduleResolution === undefined
        ? module && ts.ModuleKind[module]
        : ts.ModuleResolutionKind[moduleResolution],
    )
    .find(Boolean);
  return {
    // A solution file has none of its own.
    options:
      all.find((each) => (each.module ?? each.target) !== undefined) ??
      all[0] ??
      {},
    resolution: mode
      ? /^node(1[68]|20|next)$/i.test(mode)
        ? "node"
        : "bundler"
      : undefined,
    expandAlias: (specifier) =>
      all.flatMap(({ paths = {}, baseUrl, pathsBasePath }) => {
        const base = baseUrl ?? pathsBasePath;
        if (typeof base !== "string") return [];
        const targets = expandPatterns(paths, specifier);
        return (targets.length === 0 && baseUrl ? [specifier] : targets).map(
          (target) => toProjectPath(root, resolve(base, target)),
        );
      }),
  };
}

function load({ root, draft }: Project, path: string): Tsconfig {
  const read = (file: string): string | undefined =>
    draft.read(toProjectPath(root, file));
  // What it extends may not be installed yet. The compiler then keeps the rest.
  const { options, projectReferences = [] } = ts.parseJsonConfigFileContent(
    {
      ...parseJsonObject(draft.text(path).trim() || "{}", path),
      files: [],
      include: [],
    },
    {
      useCaseSensitiveFileNames: true,
      readDirectory: () => [],
      fileExists: (file) => read(file) !== undefined,
      readFile: read,
    },
    dirname(resolve(root, path)),
  );
  return { options, references: projectReferences.map((each) => each.path) };
}

/** What a specifier maps to in a tsconfig's `paths`, or a manifest's `imports` or `exports`. */
export function expandPatterns(patterns: unknown, specifier: string): string[] {
  const [best] = Object.entries(isRecord(patterns) ? patterns : {})
    .map(([pattern, target]) => {
      const [head = "", tail] = pattern.split("*");
      const isMatch =
        tail === undefined
          ? specifier === head
          : specifier.startsWith(head) && specifier.endsWith(tail);
      return {
        head,
        target,
        isMatch,
        star: specifier.slice(
          head.length,
          specifier.length - (tail?.length ?? 0),
        ),
      };
    })
    .filter(({ isMatch }) => isMatch)
    .sort((a, b) => b.head.length - a.head.length);
  return best
    ? stringsIn(best.target).map((each) => each.replace("*", () => best.star))
    : [];
}
