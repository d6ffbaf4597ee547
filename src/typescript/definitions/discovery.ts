import { posix } from "node:path";
import type { KnownFramework } from "../../frameworks/framework.js";
import { KNOWN_FRAMEWORKS } from "../../frameworks/index.js";
import { stemOf } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import { pathOf } from "../syntax/parse.js";
import { evaluatorOf } from "../values/evaluator.js";
import { constantOf, literalValue, textIn } from "../values/value.js";
import { fieldsOfObject } from "./fields.js";
import { type Reading, readingOf } from "./reading.js";

/** The modules of the folder that a framework takes its tools from. */
export function readDiscovered(project: Project): Reading[] {
  const evaluator = evaluatorOf(project);
  const sources = sourcesOf(project);
  return KNOWN_FRAMEWORKS.flatMap((framework) => {
    const folder = discoveryFolder(project, framework);
    if (folder === undefined) return [];
    return project.files
      .withRole("source")
      .filter((path) => path.startsWith(folder))
      .map((path) => evaluator.module(sources.get(path)))
      .flatMap((module) => {
        const node = module.members.get("default")?.node;
        if (!node) return [];
        const reading = readingOf(
          fieldsOfObject(evaluator, module),
          node,
          framework,
        );
        const name = reading.fields.values.name
          ? reading.name
          : textIn(literalValue(stemOf(pathOf(node)), node));
        return [{ ...reading, name, registered: true }];
      });
  });
}

/** The folder that a framework takes its tools from, with a closing slash. */
export function discoveryFolder(
  project: Project,
  { discovery }: KnownFramework,
): string | undefined {
  if (!discovery || !project.packages.declared(discovery.dependency))
    return undefined;
  const evaluator = evaluatorOf(project);
  const config = evaluator.member(
    evaluator.module(sourcesOf(project).get(discovery.config)),
    "default",
  );
  const configured = constantOf(
    discovery.configKey.reduce(
      (value, key) => evaluator.member(value, key),
      config,
    ),
  );
  return configured === false
    ? undefined
    : posix.join(
        typeof configured === "string" ? configured : discovery.folder,
        "/",
      );
}
