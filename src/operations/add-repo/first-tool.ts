import { posix } from "node:path";
import { writeNative } from "../../forms/repo/native.js";
import type { KnownFramework, Native } from "../../frameworks/framework.js";
import { KNOWN_FRAMEWORKS } from "../../frameworks/index.js";
import type { FormOptions } from "../../importers/flags/options.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { splitAddress } from "../../project/config.js";
import { isTypeScript } from "../../project/files.js";
import { packagesHint, type Project } from "../../project/project.js";
import { emptyReport } from "../../typescript/clone/request.js";
import { discoveryFolder } from "../../typescript/definitions/discovery.js";
import { importedFrameworks } from "../../typescript/definitions/reading.js";
import {
  findNativeSites,
  type NativeSite,
} from "../../typescript/sites/find-native.js";
import { readLayout } from "../../typescript/style/layout.js";
import { readStyle } from "../../typescript/style/read-style.js";
import { refused } from "../../util/errors.js";
import { counted, shellWord } from "../../util/text.js";
import type { Drafted } from "./follow.js";

export interface NativePlace {
  framework: KnownFramework & { native: Native };
  site?: NativeSite;
  /** The folder that the framework scans, if it does. */
  folder?: string;
}

/** The places where a framework would take a tool in its own form. */
export function nativePlaces(
  project: Project,
  id: string | undefined,
  registry: string | undefined,
): NativePlace[] {
  const imported = importedFrameworks(project);
  return KNOWN_FRAMEWORKS.filter(
    (each): each is NativePlace["framework"] =>
      each.native !== undefined && (id ?? each.id) === each.id,
  )
    .flatMap((framework): NativePlace[] => {
      const folder = discoveryFolder(project, framework);
      if (folder !== undefined) return [{ framework, folder }];
      return imported.includes(framework)
        ? findNativeSites(project, framework).map((site) => ({
            framework,
            site,
          }))
        : [];
    })
    .filter(
      ({ site }) =>
        registry === undefined ||
        site?.address === registry ||
        splitAddress(site?.address ?? "")[0] === registry,
    );
}

/** Drafts a tool that has no sibling to follow, with the framework's own call. */
export async function writeFirst(
  project: Project,
  spec: ToolSpec,
  registry: string | undefined,
  options: FormOptions,
): Promise<Drafted> {
  const all = nativePlaces(project, options.framework, registry);
  // An agent that has tools already is likelier meant than one that has none.
  const places = all.some(({ site }) => !site?.createsList)
    ? all.filter(({ site }) => !site?.createsList)
    : all;
  const [place] = places;
  if (!place)
    throw refused(
      "no_registry",
      `No tool to follow was found${registry === undefined ? "" : ` in ${registry}`}, and no server or agent that takes tools.`,
      packagesHint(project) ??
        "Write that first (a request to a model needs its tools: []), or pass --form guarded, which can make one.",
    );
  const registers = options.register !== false;
  if (
    places.length > 1 &&
    (registers || new Set(places.map(({ framework }) => framework)).size > 1)
  )
    throw refused(
      "ambiguous_registry",
      `Tools can be registered in ${counted(places.length, "place")}.`,
      `Pick one:${places.map(({ site, framework }) => `\n  ${site ? `--register-in ${shellWord(site.address)}` : `--framework ${framework.id}`}`).join("")}`,
    );

  const { framework, site, folder } = place;
  const [near] = site ? splitAddress(site.address) : [];
  const node = site?.lists[0] ?? site?.host?.after;
  const layout = readLayout(
    project,
    node && { node, siblings: [] },
    folder ?? options.dir,
  );
  const extension =
    near === undefined || isTypeScript(near) ? ".ts" : posix.extname(near);
  const isBare =
    near !== undefined &&
    options.dir === undefined &&
    project.files.production.length === 0;
  const file = posix.join(
    isBare ? posix.join(posix.dirname(near), "tools") : layout.toolsDir,
    layout.stemOf(spec.name) + extension,
  );
  const style = await readStyle(project, layout, near);
  const report = emptyReport();
  const kept = site && !registers ? { ...site, lists: [] } : site;
  await writeNative({
    project,
    spec,
    framework,
    site: kept,
    file,
    style,
    report,
  });
  report.notes.unshift(
    `No tool here could be followed, so it is written as ${framework.label} has it${site && registers ? `, and registered in ${site.address}` : ""}.`,
  );
  return { sibling: undefined, report, style };
}
