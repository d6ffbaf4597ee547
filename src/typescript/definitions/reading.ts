import type { Node } from "ts-morph";
import type { KnownFramework } from "../../frameworks/framework.js";
import { frameworkOfModule, KNOWN_FRAMEWORKS } from "../../frameworks/index.js";
import type { Schema } from "../../model/schema-nodes.js";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import { GAP, textIn, type TextValue } from "../values/value.js";
import type { Fields } from "./fields.js";

/** One sight of a tool in source. Several may be of the same tool. */
export interface Reading {
  fields: Fields;
  /** As the model sees it. */
  name: TextValue | undefined;
  /** The call, object, class or file that was read. */
  node: Node;
  /** The calls that led to it, if it is in a helper. */
  calls: Node[];
  framework: KnownFramework | undefined;
  /** Set where the tool was seen on its way to a model. */
  registered?: boolean | null;
  /** The list that it was seen in. */
  list?: Node;
  /** It has no name of its own, so it goes by its key in a record. */
  isKeyed?: boolean;
  /** A package makes it, so it is one tool however often it is made. */
  isReadyMade?: boolean;
  /** What it takes if it gives no schema. */
  defaultSchema?: Schema;
  /** The call that makes the server which it is registered on. */
  server?: Node | undefined;
}

export function readingOf(
  fields: Fields,
  node: Node,
  framework?: KnownFramework,
): Reading {
  const name = textIn(fields.values.name?.value);
  const { replacedInNames } = framework ?? {};
  return {
    fields,
    name:
      name && replacedInNames && !name.isPartial
        ? { ...name, value: name.value.replace(replacedInNames, "_") }
        : name,
    node,
    calls: [],
    framework,
  };
}

export function hasExactName({ name }: Reading): boolean {
  return name !== undefined && !name.isPartial;
}

/** Whether it is of one particular tool, and not a helper that takes any. */
export function isParticular({ name, fields, isKeyed }: Reading): boolean {
  if (name !== undefined && !name.value.includes(GAP)) return true;
  const { value = "", isPartial } =
    textIn(fields.values.description?.value) ?? {};
  // A proxy for tools that are found at run time only adds a few words to theirs.
  const isProxy = isPartial && !isKeyed && !/\p{L}/u.test(name?.value ?? "");
  // A helper's own words around an unknown text are few.
  const letters = value.match(/\p{L}/gu)?.length ?? 0;
  return !isProxy && letters >= (isPartial ? 5 : 1);
}

/** The frameworks that shipped code imports. One that only tests import is not among them. */
export function importedFrameworks(
  project: Project,
  paths = project.files.withRole("source"),
): KnownFramework[] {
  return sourcesOf(project).untilChanged(paths, () => {
    const modules = paths.flatMap((path) =>
      [
        ...project.draft
          .text(path)
          .matchAll(/(?:from|require\(|import\()\s*["']([^."'][^"'\n]*)["']/g),
      ].map(([, name]) => name),
    );
    const imported = new Set([...new Set(modules)].map(frameworkOfModule));
    return KNOWN_FRAMEWORKS.filter((each) => imported.has(each));
  });
}
