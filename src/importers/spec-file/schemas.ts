import { claimKey, isLegalKey } from "../../model/name.js";
import { invalid } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import { expand } from "../json-schema/expand.js";
import { plainKey } from "../json-schema/keys.js";
import { type SchemaNode, typeOf, withoutNull } from "../json-schema/node.js";
import type { Document } from "../json-schema/read-document.js";
import { linkRefs } from "../json-schema/refs.js";
import { keysIn, type Tidied, tidy } from "../json-schema/tidy.js";

type Raw = Record<string, unknown>;

/** Where a schema was read, and how far its `$ref`s may go. */
export interface Origin extends Document {
  externalRefs?: boolean | undefined;
}

export interface Input extends Tidied {
  /** Turns an input of the original schema into one of this. */
  adapt(input: Raw): Raw;
}

const BUDGET = 10_000;
const WRAPPER = "input";

async function expandOwn(raw: Raw, origin: Origin): Promise<SchemaNode> {
  // Linking rewrites `$ref`s, and YAML aliases may share them with another tool.
  const value = structuredClone(raw);
  const { lookup } = await linkRefs({ ...origin, value }, origin);
  return expand(value, lookup, BUDGET, { as: "spec" });
}

export async function readOutput(raw: Raw, origin: Origin): Promise<Tidied> {
  return tidy(await expandOwn(raw, origin), "output");
}

/** An input schema as providers take it: one object, with legal keys. */
export async function readInput(raw: Raw, origin: Origin): Promise<Input> {
  const root = withoutNull(await expandOwn(raw, origin));
  if (root.anyOf) {
    const wrapped = {
      type: "object",
      properties: { [WRAPPER]: root },
      required: [WRAPPER],
    };
    const { schema, losses } = tidy(wrapped, "input");
    return {
      schema,
      losses: [
        `the top level: providers refuse a union here, so it is now under "${WRAPPER}"`,
        ...losses,
      ],
      adapt: (input) => ({ [WRAPPER]: input }),
    };
  }
  const type = typeOf(root) ?? (root.enum ? "enum" : "object");
  if (type !== "object") {
    throw invalid(
      "invalid_spec",
      `inputSchema has the type ${quote(type)}; a tool's input is an object.`,
      `Put it under a property: { "type": "object", "properties": { … } }.`,
    );
  }

  const keys = [
    ...Object.keys(root.properties ?? {}),
    ...(root.required ?? []),
  ];
  const taken = new Set(keys.filter(isLegalKey));
  const renamed = new Map(
    [...new Set(keys)]
      .filter((key) => !isLegalKey(key))
      .map((key) => [key, claimKey(taken, plainKey(key))]),
  );
  const rename = <T>(record: Record<string, T>): Record<string, T> =>
    Object.fromEntries(
      Object.entries(record).map(([key, value]) => [
        renamed.get(key) ?? key,
        value,
      ]),
    );
  const stranded =
    root.checks?.filter((check) =>
      keysIn(check).some((key) => renamed.has(key)),
    ) ?? [];
  const { schema, losses } = tidy(
    {
      ...root,
      type,
      default: undefined,
      properties: rename(root.properties ?? {}),
      required: root.required?.map((key) => renamed.get(key) ?? key),
      checks: root.checks?.filter((check) => !stranded.includes(check)),
    },
    "input",
  );
  const notes = [
    ...[...renamed].map(
      ([key, to]) =>
        `${quote(key)}: providers refuse this key, so it is now "${to}"`,
    ),
    ...stranded.map(
      ({ kind }) =>
        `the top level: "${kind}" names a renamed key, and is not checked`,
    ),
  ];
  return { schema, losses: [...notes, ...losses], adapt: rename };
}
