import { posix } from "node:path";
import { SyntaxKind } from "ts-morph";
import { refused } from "../errors.js";
import { Sources } from "../project/sources.js";
import { entryCode, type Registrant, usualEntry } from "../registry/entry.js";
import { findSites } from "../registry/find.js";
import { type OpenSite, register } from "../registry/register.js";
import { addressOf, type Site } from "../registry/site.js";
import { formatCode } from "../render/format.js";
import { specifier } from "../render/specifier.js";
import { renderSource } from "../render/template.js";
import { pathOf } from "../syntax/parse.js";
import { copyRuntime } from "./copy-runtime.js";
import { projectName } from "./scaffold.js";
import { adapterPart, runtimePath, type Setting } from "./setting.js";
import { noSafeSite } from "./target.js";

/** Registers the tools that are not yet, and returns the registry's address. */
export async function registerTools(
  setting: Setting,
  all: readonly Registrant[],
): Promise<string | undefined> {
  const { project, target, style, warnings } = setting;
  const registered = registeredAmong(setting, all);
  const tools = all.filter((tool) => !registered.has(tool));
  if (tools.length === 0) return undefined;

  const isNew = target.sites.length === 0;
  const sites = isNew ? await createRegistry(setting) : target.sites;
  const [site] = sites;
  if (!site || sites.length > 1 || !isOpen(site))
    throw noSafeSite(sites, linesToPaste(setting, tools));

  const file = pathOf(site.node);
  const part = adapterPart(setting);
  if (site.place.wrapper || isNew) await copyRuntime(setting, [part]);
  await register(project, site, tools, runtimePath(setting, part), style);
  if (isNew)
    project.draft.write(
      file,
      await formatCode(project.draft.read(file) ?? "", style.format),
    );

  const destructive = tools
    .filter((tool) => tool.isDestructive)
    .map(({ name }) => name);
  if (destructive.length > 0) {
    const isBare = !site.place.wrapper && target.package !== undefined;
    const who = isBare
      ? "the options that your loop gives the adapter decide who approves it."
      : target.framework.approval;
    warnings.push(
      `${destructive.join(", ")} ${destructive.length > 1 ? "are" : "is"} destructive: ${who}`,
    );
  }
  return addressOf(site);
}

function isOpen(site: Site): site is OpenSite {
  return site.place.kind !== "none";
}

/** The tools that shipped code already imports and uses, wherever that is. */
function registeredAmong(
  { project }: Setting,
  tools: readonly Registrant[],
): Set<Registrant> {
  const { sources, files } = project;
  const present = new Set(files.typescript);
  const old = new Map(
    tools
      .filter(({ file }) => present.has(file))
      .map((tool) => [tool.identifier, tool]),
  );
  if (old.size === 0) return new Set();
  const used = sources
    .matching(new RegExp(`\\b(${[...old.keys()].join("|")})\\b`))
    .flatMap((file) => file.getDescendantsOfKind(SyntaxKind.Identifier))
    .flatMap((name) => {
      const tool = old.get(name.getText());
      if (
        !tool ||
        pathOf(name) === tool.file ||
        name.getFirstAncestor(isMention)
      )
        return [];
      const parent = name
        .getParent()
        .asKind(SyntaxKind.PropertyAccessExpression);
      const declaration = sources.trace.declaration(
        parent?.getNameNode() === name ? parent : name,
      );
      return declaration && pathOf(declaration) === tool.file ? [tool] : [];
    });
  return new Set(used);
}

function isMention(node: { getKind(): SyntaxKind }): boolean {
  return [
    SyntaxKind.ImportDeclaration,
    SyntaxKind.ExportDeclaration,
    SyntaxKind.TypeQuery,
    SyntaxKind.JSDoc,
  ].includes(node.getKind());
}

/** Drafts an empty registry, so that tools join it as they would any other. */
async function createRegistry(setting: Setting): Promise<Site[]> {
  const { project, target, layout, style } = setting;
  const template = target.package?.registryTemplate;
  const choices = template?.startsWith("server")
    ? ["server.ts", "mcp-server.ts"].map((name) =>
        posix.join(layout.toolsDir.startsWith("src") ? "src" : ".", name),
      )
    : ["index.ts", "registry.ts"].map((name) =>
        posix.join(layout.toolsDir, name),
      );
  const file = choices.find((path) => !project.draft.exists(path));
  if (file === undefined) {
    throw refused(
      "no_registry",
      `No registry was found, and ${choices.join(" and ")} are both taken.`,
      "Name the registry with --register-in, or pass --no-register.",
    );
  }
  const view = {
    from: {
      adapter: specifier(
        file,
        runtimePath(setting, adapterPart(setting)),
        style,
      ),
    },
    serverInfo: { name: projectName(project), version: "0.1.0" },
  };
  project.draft.write(
    file,
    await renderSource(template ?? "registry.ts", view, style),
  );
  const alone = { ...project, files: { ...project.files, production: [file] } };
  return findSites(
    { ...alone, sources: new Sources(alone) },
    target.framework,
  ).filter((site) => site.isCandidate);
}

function linesToPaste(setting: Setting, tools: readonly Registrant[]): string {
  const { target, style } = setting;
  const site = target.sites.find(isOpen) ?? target.sites[0];
  const from = site ? pathOf(site.node) : ".";
  const wrapper =
    site && isOpen(site) ? site.place.wrapper : target.framework.wrapper;
  const importOf = (name: string, file: string): string =>
    `import { ${name} } from "${specifier(from, file, style)}";`;
  return [
    ...(wrapper
      ? [importOf(wrapper, runtimePath(setting, adapterPart(setting)))]
      : []),
    ...tools.map(({ identifier, file }) => importOf(identifier, file)),
    ...tools.map((tool) =>
      site && isOpen(site)
        ? entryCode(tool, target.framework, site.place)
        : usualEntry(tool, target.framework),
    ),
  ].join("\n");
}
