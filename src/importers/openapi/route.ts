import { isRecord } from "../../util/json.js";
import { flagOf } from "../json-schema/node.js";
import { type Operation, type Raw, textOf, Unservable } from "./api.js";

export interface Placeholder {
  name: string;
  /** With its marks, which some descriptions keep in the parameter's name. */
  written: string;
  /** Whether it stands for several segments. */
  isGreedy: boolean;
  pattern: string | undefined;
}

export interface Route {
  /** With plain `{placeholders}`. */
  path: string;
  placeholders: Placeholder[];
  search: string | undefined;
}

export function routeOf(operation: Operation): Route {
  const placeholders: Placeholder[] = [];
  const plain = operation.path.replace(
    /\{([^}]*)\}/g,
    (_whole, written: string) => {
      const placeholder = placeholderOf(written);
      placeholders.push(placeholder);
      return `{${placeholder.name}}`;
    },
  );
  // What follows "#" only tells apart operations that share a path.
  const [route = "", search] = plain.replace(/#.*/s, "").split("?");
  const path = route.replace(/^\/?/, "/");
  if (path.split("/").includes(".."))
    throw new Unservable("Its path climbs above the base URL.");
  return {
    path,
    search,
    placeholders: placeholders.filter(({ name }) => path.includes(`{${name}}`)),
  };
}

/** Routers mark the rest of a path as `{key+}`, `{+key}`, `{*key}`, `{key:path}` or `{name=shelves/*}`. */
function placeholderOf(written: string): Placeholder {
  const [, before, name = written, after, template] =
    /^(\+|\*{1,2})?(.+?)(?:([+*]|\.{3}|:path|: ?\.[*+])|=(.+))?$/.exec(
      written,
    ) ?? [];
  const hasSlashes = template !== undefined && /\/|\*\*/.test(template);
  const pattern = template?.replace(
    /\*\*?|[^\w/-]/g,
    (sign) => ({ "*": "[^/]+", "**": ".+" })[sign] ?? `\\${sign}`,
  );
  return {
    name,
    written,
    isGreedy: Boolean(before ?? after) || hasSlashes,
    pattern: hasSlashes ? `^${pattern}$` : undefined,
  };
}

const MARKS = ["allowReserved", "x-ms-skip-url-encoding", "x-multi-segment"];

/** Whether a path parameter's own definition says that its slashes are the path's. */
export function keepsSlashes(parameter: Raw, schema: unknown): boolean {
  if (MARKS.some((key) => flagOf(parameter[key]))) return true;
  const { pattern, format, description } = isRecord(schema) ? schema : {};
  if (
    /(url|uri|percent)[- ]?(en|es)c|%2f/i.test(
      textOf(parameter.description ?? description),
    )
  )
    return false;
  // A slash in a class or a lookaround is only allowed, or even refused.
  const literal = textOf(pattern)
    .replace(/\\\//g, "/")
    .replace(/\\.|\[(\\.|[^\]])*\]|\(\?<?[!=][^)]*\)/g, "");
  return (
    format === "path" || (literal.includes("/") && !literal.includes("://"))
  );
}
