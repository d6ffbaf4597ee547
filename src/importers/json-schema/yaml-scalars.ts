import {
  boolCoreTag,
  CORE_SCHEMA,
  floatCoreTag,
  intCoreTag,
  mapTag,
  mergeTag,
  NOT_RESOLVED,
  nullCoreTag,
  type ScalarTagDefinition,
} from "js-yaml";
import { isRecord } from "../../util/json.js";

/** An unquoted scalar, such as `01234` or `1.10`, whose value would lose how it was typed. */
class Typed {
  readonly value: unknown;
  readonly text: string;

  constructor(value: unknown, text: string) {
    this.value = value;
    this.text = text;
  }
}

function keepingText(tag: ScalarTagDefinition): ScalarTagDefinition {
  return {
    ...tag,
    resolve(text, isExplicit, name) {
      const value = tag.resolve(text, isExplicit, name);
      const isPlain = value === NOT_RESOLVED || isExplicit || /^~?$/.test(text);
      return isPlain || String(value) === text ? value : new Typed(value, text);
    },
  };
}

const keyOf = (key: unknown): unknown =>
  key instanceof Typed ? key.text : key;

/** Dates stay text, as they are in JSON. What it reads must go through `settle`. */
export const YAML = CORE_SCHEMA.withTags(
  mergeTag,
  ...[nullCoreTag, boolCoreTag, intCoreTag, floatCoreTag].map(keepingText),
  {
    ...mapTag,
    addPair: (map, key, value) => mapTag.addPair(map, keyOf(key), value),
    has: (map, key) => mapTag.has(map, keyOf(key)),
  } satisfies typeof mapTag,
);

// Their values are always text, or lists of it.
const TEXTS = /^(name|title|summary|description|pattern|operationId|tags)$/;
const VALUES = /^(enum|const|default|examples?|x-example)$/;

/** Gives each such scalar its text where a string is called for, else its value. */
export function settle(root: unknown): unknown {
  // An alias may be text in one place and a number in another, so those are copied.
  const fit = (value: unknown, schema: unknown): unknown => {
    const { items, properties, ...own } = isRecord(schema) ? schema : {};
    if (value instanceof Typed)
      return wantsText(own, value) ? value.text : value.value;
    if (Array.isArray(value))
      return value.map((item) => fit(item, items ?? schema));
    if (!isRecord(value) || !isRecord(properties)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        fit(item, properties[key]),
      ]),
    );
  };
  const holders = new Set([root]);
  const left: [holder: Record<string, unknown>, key: string, value: Typed][] =
    [];
  for (const each of holders) {
    if (typeof each !== "object" || each === null) continue;
    const holder = each as Record<string, unknown>;
    for (const key of Object.keys(holder)) {
      let value = holder[key];
      if (VALUES.test(key))
        value = holder[key] = fit(
          value,
          holder.schema ?? holder.inputSchema ?? holder,
        );
      else if (TEXTS.test(key) || (key === "required" && Array.isArray(value)))
        value = holder[key] = fit(value, { type: "string" });
      if (value instanceof Typed) left.push([holder, key, value]);
      else if (typeof value === "object") holders.add(value);
    }
  }
  for (const [holder, key, { value }] of left) holder[key] = value;
  return root instanceof Typed ? root.value : root;
}

function wantsText(
  schema: Record<string, unknown>,
  { value, text }: Typed,
): boolean {
  const types = [schema.type ?? []].flat();
  if (value === null)
    return types.join() === "string" && !schema.nullable && "enum" in schema;
  if (types.length > 0)
    return (
      types.includes("string") &&
      !types.some((type) => /^(number|integer|boolean)$/.test(String(type)))
    );
  // Where the type is stated elsewhere, text can still be read as a number.
  return Boolean(schema.$ref ?? schema.allOf) || /^0\d/.test(text);
}
