import { isObject } from "./repair.js";

/** Values by the names that they have on the wire. */
export type Fields = Readonly<Record<string, unknown>>;

class Digits {
  readonly text: string;

  constructor(text: string) {
    this.text = text.replace(/^(-?)0+\B/, "$1");
  }
}

/**
 * Marks digits as numbers, so that JSON holds them unquoted and unrounded.
 * `paths` lead to them, with `*` for any key, and no step for a list.
 *
 * @example exact({ rows: [{ id: "725653563933458433" }] }, ["rows/id"])
 */
export function exact<T>(value: T, paths: readonly string[] = [""]): T {
  const mark = (part: unknown, ways: string[][]): unknown => {
    if (Array.isArray(part)) {
      return part.map((item) => mark(item, ways));
    }
    if (isObject(part) && ways.length > 0) {
      return mapValues(part, (item, key) =>
        mark(
          item,
          ways
            .filter(([step]) => step === key || step === "*")
            .map((way) => way.slice(1)),
        ),
      );
    }
    const isNumber =
      ways.some((way) => way.length === 0) &&
      typeof part === "string" &&
      /^-?\d+(\.\d+)?$/.test(part);
    return isNumber ? new Digits(part) : part;
  };
  return mark(
    value,
    paths.map((path) => path.split("/").filter(Boolean)),
  ) as T;
}

export function mapValues(
  fields: Fields,
  change: (value: unknown, key: string) => unknown,
): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [key, change(value, key)]),
  );
}

/** `JSON.stringify` cannot write a number that JavaScript cannot hold. */
export function toJson(value: unknown): string {
  if (value instanceof Digits) {
    return value.text;
  }
  if (Array.isArray(value)) {
    return `[${value.map((item) => toJson(item ?? null)).join()}]`;
  }
  if (!isFields(value) || typeof value["toJSON"] === "function") {
    return JSON.stringify(value);
  }
  const members = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${JSON.stringify(key)}:${toJson(item)}`);
  return `{${members.join()}}`;
}

export function isFields(value: unknown): value is Fields {
  return isObject(value) && !(value instanceof Digits);
}
