import { preview } from "./cap.js";
import { ToolError } from "./errors.js";
import { type Fields, isFields, mapValues, toJson } from "./http-json.js";

export type { Fields };

/**
 * OpenAPI's ways to write a list or an object. Besides, `json` writes any value
 * as JSON, `content` only an object, and `segments` keeps a path's slashes.
 */
export interface Style {
  style?:
    | keyof typeof DELIMITERS
    | "label"
    | "matrix"
    | "deepObject"
    | "json"
    | "content"
    | "segments";
  explode?: boolean;
}

const DELIMITERS = {
  form: ",",
  spaceDelimited: "%20",
  pipeDelimited: "%7C",
  tabDelimited: "%09",
};

class Styled {
  readonly value: unknown;
  readonly how: Style;

  constructor(value: unknown, how: Style) {
    this.value = value;
    this.how = how;
  }
}

/** Marks a value that is not written in the usual way for its place. */
export function styled(value: unknown, how: Style): unknown {
  return new Styled(value, how);
}

/** Styles the fields of a form that is given whole. */
export function styledForm(
  form: Fields | undefined,
  styles: Readonly<Record<string, Style>>,
): Fields | undefined {
  const own = new Map(Object.entries(styles));
  return (
    form &&
    mapValues(form, (value, name) =>
      styled(value, own.get(name) ?? { style: "content" }),
    )
  );
}

type Given = Style & { name: string; value: unknown };

function given(fields: Fields = {}): Given[] {
  return Object.entries(fields).flatMap(([name, field]): Given | [] => {
    const { value, how } =
      field instanceof Styled ? field : new Styled(field, {});
    if (value === undefined || value === null) {
      return [];
    }
    if (how.style === "json" || (how.style === "content" && isFields(value))) {
      return { name, value: toJson(value), style: "json", explode: true };
    }
    return how.style === "content" ? { name, value } : { ...how, name, value };
  });
}

function text(value: unknown): string {
  return typeof value === "string" ? value : toJson(value);
}

const escaped = (value: unknown): string => encodeURIComponent(text(value));

/** A list's items, an object's keys and values, or the value alone. */
function parts(value: unknown, pairsKeys: boolean, write = escaped): string[] {
  if (!isFields(value)) {
    return [value].flat().map((item) => write(item));
  }
  return Object.entries(value).flatMap(([key, item]) =>
    pairsKeys ? `${write(key)}=${write(item)}` : [write(key), write(item)],
  );
}

function deepPairs(name: string, value: unknown): string[] {
  if (!isFields(value) && !Array.isArray(value)) {
    return [`${escaped(name)}=${escaped(value ?? "")}`];
  }
  return Object.entries(value).flatMap(([key, item]) =>
    deepPairs(`${name}[${key}]`, item),
  );
}

/** The `name=value` pairs of a query, a form or a cookie header. */
export function encodePairs(fields: Fields | undefined): string[] {
  return given(fields).flatMap(({ name, value, style = "form", explode }) => {
    if (style === "deepObject") {
      return deepPairs(name, value);
    }
    const isExploded = explode ?? style === "form";
    const all = parts(value, isExploded);
    if (isExploded && isFields(value)) {
      return all;
    }
    const delimiter = DELIMITERS[style as keyof typeof DELIMITERS];
    const values = isExploded || all.length === 0 ? all : [all.join(delimiter)];
    return values.map((each) => `${escaped(name)}=${each}`);
  });
}

export interface Payload {
  json?: unknown;
  form?: Fields | undefined;
  multipart?: Fields | undefined;
}

/** A request's body and its type. `secrets` are fields that the environment fills. */
export function encodeBody(
  { json, form, multipart }: Payload,
  secrets: Fields,
): { body: string | null; type: string } {
  if (multipart) {
    return encodeParts({ ...multipart, ...secrets });
  }
  if (form) {
    const body = encodePairs({ ...form, ...secrets }).join("&");
    return { body, type: "application/x-www-form-urlencoded" };
  }
  const whole = isFields(json) ? { ...json, ...secrets } : json;
  return {
    body: whole === undefined ? null : toJson(whole),
    type: "application/json",
  };
}

// `FormData` gives a part a type only by making it a file.
function encodeParts(fields: Fields): { body: string; type: string } {
  const all = given(fields).flatMap((field) => {
    const { name, value, style, explode = true } = field;
    const items = [value].flat();
    const isJson = style === "json" || (!style && items.some(isFields));
    const pairs =
      (style && !isJson) || !explode
        ? encodePairs({ [name]: styled(value, field) }).map((pair) =>
            pair.split("=").map(decodeURIComponent),
          )
        : items.map((item) => [name, text(item)]);
    const type = isJson ? "Content-Type: application/json\r\n" : "";
    return pairs.map(
      ([key = "", content = ""]) =>
        `Content-Disposition: form-data; name="${key.replace(/["\r\n]/g, encodeURIComponent)}"\r\n${type}\r\n${content}\r\n`,
    );
  });
  let boundary = "agent-tool-boundary";
  while (all.some((part) => part.includes(boundary))) {
    boundary += Math.random().toString(36).slice(2, 8);
  }
  return {
    body: `${all.map((part) => `--${boundary}\r\n${part}`).join("")}--${boundary}--\r\n`,
    type: `multipart/form-data; boundary=${boundary}`,
  };
}

export function encodeHeaders(fields: Fields | undefined): Headers {
  const headers = new Headers();
  for (const { name, value, explode = false } of given(fields)) {
    const joined = parts(value, explode, text).join(",");
    try {
      headers.set(name, joined);
    } catch (error) {
      if (!(error instanceof TypeError)) {
        throw error;
      }
      // The platform's own message quotes the value, which may be a secret.
      throw new ToolError(
        `The ${name} header cannot hold a line break or non-Latin text, so nothing was sent.`,
        { code: "invalid_input" },
      );
    }
  }
  return headers;
}

/** Fills a path's `{placeholders}`. No value can drop or climb a segment, and only `segments` adds any. */
export function encodePath(path: string, fields: Fields | undefined): string {
  const values = given(fields);
  const fill = (_placeholder: string, name: string): string => {
    const {
      value = "",
      style,
      explode = false,
    } = values.find((each) => each.name === name) ?? {};
    const all = parts(value, explode);
    if (style === "label") {
      return `.${all.join(explode ? "." : ",")}`;
    }
    if (style === "segments") {
      return all.join("/").replace(/%2F/g, "/");
    }
    if (style !== "matrix") {
      return all.join(",");
    }
    const prefix = explode && isFields(value) ? ";" : `;${name}=`;
    return prefix + all.join(explode ? prefix : ",");
  };
  return path.replace(/[^/]*\{[^/]*/g, (template) => {
    const segment = template.replace(/\{([^}]*)\}/g, fill);
    // Some servers decode a slash before they resolve the dots.
    const pieces = segment.split(/\/|%(?:25)*(?:2f|5c)/i);
    const climbs = pieces.some((piece) =>
      /^(\.|%(25)+2e){1,2}(%3b.*)?$/i.test(piece),
    );
    if (!climbs && pieces.join("") !== "") {
      return segment;
    }
    throw new ToolError(
      `${preview(decodeURIComponent(segment))} cannot stand for ${template} in the path, so nothing was sent. Give a name or an id, not empty and with no "..".`,
      { code: "invalid_input" },
    );
  });
}
