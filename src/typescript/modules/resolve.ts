import { join, posix } from "node:path";
import { isOnDisk } from "../../files/disk.js";
import { foldersUp } from "../../files/folders.js";
import { toProjectPath } from "../../files/paths.js";
import { roleByPath } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { isInPackage } from "../../project/runtime-package.js";
import { once } from "../../util/collections.js";
import { isRecord, stringsIn, tryJson } from "../../util/json.js";
import { expandPatterns, type TsSettings } from "./tsconfig.js";

/** The paths that an import may name, before extensions are tried. */
export function stemsOf(
  project: Project,
  tsconfig: TsSettings,
  from: string,
  specifier: string,
): string[] {
  if (specifier.startsWith("."))
    return [posix.join(posix.dirname(from), specifier)];
  return [
    ...tsconfig.expandAlias(specifier),
    ...expandPatterns(project.packages.manifest.imports, specifier),
  ];
}

export function typeScriptFiles(stem: string): string[] {
  const [, bare = stem, flavour = ""] =
    /^(.*)\.([cm]?)[jt]sx?$/.exec(stem) ?? [];
  return [
    `${bare}.${flavour}ts`,
    `${bare}.tsx`,
    `${stem}/index.ts`,
    `${stem}/index.tsx`,
  ];
}

export function javaScriptFiles(stem: string): string[] {
  return /\.([cm]?jsx?|json)$/.test(stem)
    ? [stem]
    : [".js", ".jsx", ".mjs", ".cjs", ".json", "/index.js"].map(
        (ending) => stem + ending,
      );
}

/** The paths that a manifest may mean by one of its package's entry points, sources first. */
export function entryStems(
  manifest: Record<string, unknown>,
  subpath: string,
): string[] {
  const { exports, source, module, main } = manifest;
  const declared = [
    ...expandPatterns(exports, subpath),
    ...(subpath === "."
      ? stringsIn([
          isRecord(exports) && "." in exports ? [] : exports,
          source,
          module,
          main,
        ])
      : []),
  ].map((path) => posix.normalize(path.replace(/\.d(\.[cm]?)ts$/, "$1js")));
  const built = /^(dist|build|lib|out)(\/(esm|cjs|src))*\//;
  return [
    ...declared.flatMap((path) =>
      [path.replace(built, "src/"), path].map((each) =>
        each.replace(/\.[cm]?js$/, ""),
      ),
    ),
    posix.join("src", subpath),
    subpath,
  ];
}

/** Gives the paths that an import of another package of the same repo may name. */
export function workspaceResolver({
  root,
  draft,
}: Project): (specifier: string) => string[] {
  const packages = once(() => {
    const top = toProjectPath(
      root,
      foldersUp(root).findLast((up) => isOnDisk(join(up, "package.json"))) ??
        root,
    );
    return draft
      .list(top)
      .filter(
        (path) =>
          posix.basename(path) === "package.json" &&
          roleByPath(path) !== "test-support",
      )
      .flatMap((path) => {
        const manifest = tryJson(draft.text(path));
        return isRecord(manifest) && typeof manifest.name === "string"
          ? [{ name: manifest.name, folder: posix.dirname(path), manifest }]
          : [];
      });
  });
  return (specifier) =>
    packages()
      .filter(({ name }) => `${specifier}/`.startsWith(`${name}/`))
      .flatMap(({ name, folder, manifest }) =>
        entryStems(manifest, `.${specifier.slice(name.length)}`).map((stem) =>
          posix.join(folder, stem),
        ),
      );
}

/** Whether an import's path is of our runtime's package, or runs through its folder. */
export function namesRuntime({ config }: Project, specifier: string): boolean {
  return (
    isInPackage(specifier) ||
    specifier
      .split("/")
      .includes(posix.basename(config.runtimeDir ?? "agent-tool"))
  );
}
