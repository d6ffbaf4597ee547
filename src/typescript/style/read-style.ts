import { isTypeScript } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { zodSpecifier } from "../../project/requirements.js";
import { mostCommon } from "../../util/collections.js";
import { sourcesOf } from "../modules/sources.js";
import { detectCodeStyle, licenceHeader, specifiersOf } from "./code-style.js";
import { readFormatter } from "./formatter.js";
import type { Layout } from "./layout.js";
import type { Style } from "./style.js";

const SAMPLE_SIZE = 4;

/** How new files are written, going by the code that they will sit beside. */
export async function readStyle(
  project: Project,
  layout: Pick<Layout, "siblings" | "toolsDir">,
  registry: string | undefined,
): Promise<Style> {
  const { files } = project;

  const sources = sourcesOf(project);
  const near = [
    ...layout.siblings.slice(0, SAMPLE_SIZE),
    ...(registry === undefined ? [] : [registry]),
  ];
  const sample = (
    near.length > 0 ? near : files.production.slice(0, SAMPLE_SIZE)
  ).map((path) => sources.get(path));
  const formatter = await readFormatter(
    project,
    `${layout.toolsDir}/tool.ts`,
    detectCodeStyle(sample),
  );

  const extensionsIn = (paths: string[], isRelative = true): string[] =>
    paths.flatMap((path) =>
      specifiersOf(sources.get(path))
        .filter(
          (specifier) =>
            specifier.startsWith(".") === isRelative &&
            sources.resolveWide(path, specifier) !== undefined &&
            (sources.resolve(path, specifier) !== undefined ||
              !isTypeScript(path)),
        )
        .map((specifier) => /\.[jt]s$/.exec(specifier)?.[0] ?? ""),
    );
  const importing = (): string[] =>
    files.production.filter((path) =>
      /from\s+["']\./.test(project.draft.text(path)),
    );
  const importExtension =
    mostCommon(extensionsIn(near)) ??
    mostCommon(extensionsIn(importing().slice(0, SAMPLE_SIZE))) ??
    // An alias may stand for a whole package, which has none, so it counts last.
    mostCommon(extensionsIn(near, false)) ??
    // Node runs compiled ES modules only if their imports have the extension.
    (sources.tsconfig.resolution === "bundler" &&
    project.packages.manifest.type !== "module"
      ? ""
      : ".js");
  return {
    format: formatter.options,
    isEnforced: formatter.isEnforced,
    importExtension,
    zod: zodSpecifier(project.packages),
    header: licenceHeader(sample),
    templates: teamTemplates(project),
  };
}

function teamTemplates({ config, draft }: Project): Style["templates"] {
  const { templatesDir } = config;
  return (name) => {
    const path = `${templatesDir}/${name}.hbs`;
    const text = templatesDir === undefined ? undefined : draft.read(path);
    return text === undefined ? undefined : { path, text };
  };
}
