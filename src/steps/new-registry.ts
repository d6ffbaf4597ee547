import { posix } from "node:path";
import { refused } from "../errors.js";
import { Sources } from "../project/sources.js";
import { findSites, namedLists } from "../registry/find.js";
import type { Site } from "../registry/site.js";
import { specifier } from "../render/specifier.js";
import { renderSource } from "../render/template.js";
import { projectName } from "./scaffold.js";
import { adapterPart, runtimePath, type Setting } from "./setting.js";

/** Drafts an empty registry, so that tools join it as they would any other. */
export async function createRegistry(setting: Setting): Promise<Site> {
  const { project, target, layout, style, warnings } = setting;
  const { framework } = target;
  const server = target.package?.serverTemplate;
  const choices = server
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

  const shape =
    typeof framework.finder === "string" ? undefined : framework.finder.shape;
  const view = {
    from: {
      adapter: specifier(
        file,
        runtimePath(setting, adapterPart(setting)),
        style,
      ),
    },
    serverInfo: { name: projectName(project), version: "0.1.0" },
    isRecord: shape === "record",
  };
  project.draft.write(
    file,
    await renderSource(
      server ?? (shape ? "tools.ts" : "registry.ts"),
      view,
      style,
    ),
  );
  if (shape || (!server && project.files.production.length > 0)) {
    warnings.push(
      `No model sees the tool yet: hand ${shape ? "tools" : "registry"} from ${file} to your agent.`,
    );
  }

  const alone = { ...project, files: { ...project.files, production: [file] } };
  const scoped = { ...alone, sources: new Sources(alone) };
  const [site] = shape
    ? namedLists(scoped, file, "tools", framework)
    : findSites(scoped, framework);
  if (!site) throw new Error(`The template of ${file} holds no registry.`);
  return site;
}
