import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, it } from "vitest";
import { compareTool } from "../../../src/check/diff/tool.js";
import { once } from "../../../src/util/collections.js";

const toolWith = (fields) => ({
  name: "zoo_find",
  registered: true,
  ...{
    places: {},
    hashes: {},
    ownFields: {},
    effects: [],
    guards: [],
    otherChecks: [],
  },
  ...fields,
});
const around = (x, $defs) => ({ type: "object", properties: { x }, $defs });
const changes = (field, before, after) =>
  compareTool(toolWith({ [field]: before }), toolWith({ [field]: after }));
const said = (...args) =>
  changes(...args).map(({ kind, message }) => `${kind} ${message}`);

const STRING = { type: "string" };
const NUMBER = { type: "number" };
const object = (properties, ...required) => ({
  type: "object",
  properties,
  required,
});
const tagged = (tag, more) => object({ op: { const: tag }, ...more }, "op");

it.each([
  [NUMBER, { type: "integer" }, 'breaking parameter "x" type number → integer'],
  [{ type: "integer" }, NUMBER, 'info parameter "x" type integer → number'],
  [
    { enum: ["a", "b"] },
    { enum: ["b"] },
    'breaking parameter "x" can no longer be "a"',
  ],
  [{ enum: ["a"] }, { enum: ["a", "b"] }, 'info parameter "x" can now be "b"'],
  [
    { minimum: 1 },
    { exclusiveMinimum: 1 },
    'breaking parameter "x" minimum 1 → 1 (exclusive)',
  ],
  [{ maxLength: 5 }, {}, 'info parameter "x" maxLength 5 → none'],
  [
    { pattern: "a" },
    { pattern: "b" },
    'unknown parameter "x" pattern "a" → "b"',
  ],
  [{ default: 1 }, { default: 2 }, 'info parameter "x" default 1 → 2'],
  [
    { items: object({ id: STRING }) },
    { items: object({ id: STRING }, "id") },
    'breaking parameter "x[].id" is now required',
  ],
  [
    object({}),
    { ...object({}), additionalProperties: false },
    'breaking parameter "x" now refuses unlisted keys',
  ],
  [
    STRING,
    { anyOf: [STRING, NUMBER, { type: "null" }] },
    'info parameter "x" can now be number, null',
  ],
  [
    { anyOf: [tagged("a"), tagged("b")] },
    { anyOf: [tagged("b")] },
    'breaking parameter "x" can no longer be object with op "a"',
  ],
  [
    { anyOf: [tagged("a"), tagged("b", { n: NUMBER })] },
    { anyOf: [tagged("a", { n: STRING }), tagged("b", { n: NUMBER })] },
    'info optional parameter "x.n" added',
  ],
  [
    { allOf: [object({}), object({ n: NUMBER })] },
    { allOf: [object({ n: STRING }), object({ n: NUMBER })] },
    'unknown parameter "x.n" is now judged by one more schema',
  ],
  [
    { not: STRING },
    { not: NUMBER },
    'unknown parameter "x" not may have changed in meaning',
  ],
])("judges %j to %j", (before, after, line) => {
  expect(said("inputSchema", around(before), around(after))).toEqual([line]);
});

it.each([
  [{ enum: ["a", "b"] }, { enum: ["b", "a"] }],
  [
    { type: "string", enum: ["a", "b"] },
    { anyOf: [{ const: "b" }, { const: "a" }] },
  ],
  [{ type: ["string", "null"] }, { anyOf: [{ type: "null" }, STRING] }],
  [
    { type: "integer", minimum: 1 },
    { type: "integer", exclusiveMinimum: 0 },
  ],
  [STRING, { $ref: "#/$defs/text" }],
])("sees no change from %j to %j", (before, after) => {
  expect(
    said("inputSchema", around(before), around(after, { text: STRING })),
  ).toEqual([]);
});

it("follows a reference that leads back to itself", () => {
  const $ref = "#/$defs/node";
  const tree = (id) =>
    around({ $ref }, { node: object({ id, next: { $ref } }) });
  expect(said("inputSchema", tree(NUMBER), tree(STRING))).toEqual([
    'breaking parameter "x.id" type number → string',
  ]);
});

it("turns the rules round for an output", () => {
  const before = object(
    { id: STRING, n: NUMBER, state: { enum: ["a"] }, gone: STRING },
    "id",
  );
  const after = object(
    {
      id: STRING,
      n: { type: "integer" },
      state: { enum: ["a", "b"] },
      more: STRING,
    },
    "more",
  );
  expect(said("outputSchema", before, after)).toEqual([
    'breaking output field "id" is now optional',
    'info output field "n" type number → integer',
    'breaking output field "state" can now be "b"',
    'breaking output field "gone" removed',
    'info output field "more" added',
  ]);
});

// Few values and keys, so that schemas overlap and inputs often fit.
const VALUES = [null, true, -1, 0, 1, 1.5, 2, 4, "", "a", "b", "ab", "abc"];
const KEYS = ["a", "b"];
const TYPES = ["string", "number", "integer", "boolean", "null"];
const some = (all, minLength = 0) => fc.subarray(all, { minLength });
const optionally = (model, ...requiredKeys) =>
  fc.record(model, { requiredKeys, noNullPrototype: true });
const small = fc.nat(3);

const { schema } = fc.letrec((tie) => {
  const list = fc.array(tie("schema"), { minLength: 1, maxLength: 3 });
  const members = {
    properties: optionally({ a: tie("schema"), b: tie("schema") }),
    additionalProperties: fc.oneof(fc.boolean(), tie("leaf")),
  };
  return {
    leaf: fc.oneof(
      optionally({ type: some(TYPES, 1) }),
      optionally({ type: some(TYPES, 1), enum: some(VALUES, 1) }, "enum"),
      optionally({ const: fc.constantFrom(...VALUES) }, "const"),
      optionally({
        type: fc.constant("string"),
        minLength: small,
        maxLength: small,
        pattern: fc.constantFrom("^a", "b"),
      }),
      optionally({
        type: fc.constantFrom("number", "integer"),
        ...{
          minimum: small,
          maximum: small,
          exclusiveMinimum: small,
          exclusiveMaximum: small,
        },
        multipleOf: fc.constantFrom(0.5, 1, 2),
      }),
    ),
    schema: fc.oneof(
      { maxDepth: 2 },
      tie("leaf"),
      optionally(
        { type: fc.constant("object"), ...members, required: some(KEYS) },
        "properties",
      ),
      optionally({
        type: fc.constant("array"),
        items: tie("schema"),
        prefixItems: list,
        minItems: small,
        maxItems: small,
        uniqueItems: fc.boolean(),
      }),
      ...["anyOf", "oneOf", "allOf"].map((keyword) =>
        optionally({ [keyword]: list }, keyword),
      ),
      optionally({ anyOf: list, ...members }, "anyOf"),
    ),
  };
});

/** A schema and those within it. */
const partsOf = (part) => [
  part,
  ...[
    part.items,
    part.additionalProperties,
    part.prefixItems,
    part.anyOf,
    part.oneOf,
    part.allOf,
    Object.values(part.properties ?? {}),
  ]
    .flat()
    .filter((each) => typeof each === "object")
    .flatMap(partsOf),
];

/** One edit at any depth: a keyword set, dropped or nudged, a part replaced, or a union made or extended. */
function edited(before, [where, how, which, donor]) {
  const after = JSON.parse(JSON.stringify(before));
  const pick = (all, at) => all[at % all.length];
  const part = pick(partsOf(after), where);
  const replace = (make) => {
    const made = make({ ...part });
    for (const key of Object.keys(part)) delete part[key];
    Object.assign(part, made);
  };
  const nudge = (fits, change) => {
    const places = partsOf(after).flatMap((each) =>
      Object.keys(each)
        .filter((key) => fits(each[key]))
        .map((key) => [each, key]),
    );
    const [holder, key] = pick(places, where) ?? [];
    if (holder) holder[key] = change(holder[key]);
  };
  const key = pick(Object.keys(donor), which);
  [
    () => key && (part[key] = donor[key]),
    () => delete part[pick(Object.keys(part), which)],
    () =>
      (part.properties = { ...part.properties, [pick(KEYS, which)]: donor }),
    () => replace(() => donor),
    () => replace((old) => ({ anyOf: [donor, old] })),
    () => (part.anyOf ?? part.oneOf ?? part.allOf)?.push(donor),
    () =>
      nudge(
        (value) => typeof value === "number",
        (bound) => bound + 1,
      ),
    () =>
      nudge(
        (value) => typeof value === "number" && value >= 2,
        (bound) => bound - 1,
      ),
    () =>
      nudge(
        (value) => value?.length > 1 && Array.isArray(value),
        (list) => list.slice(1),
      ),
    () =>
      (part.required = [
        ...new Set([...(part.required ?? []), pick(KEYS, which)]),
      ]),
  ][how]();
  return after;
}

/** Inputs that may fit. A new optional parameter is no break, so none has a key that its schema does not list. */
function inputsFor(part) {
  if (typeof part !== "object") return VALUES;
  const spread = (all) =>
    all.filter((_, at) => at % Math.ceil(all.length / 30) === 0);
  const items = [part.items, part.prefixItems]
    .flat()
    .filter(Boolean)
    .flatMap(inputsFor);
  const valuesAt = (key) =>
    part.properties?.[key] || part.required?.includes(key)
      ? spread(inputsFor(part.properties?.[key])).map((value) => ({
          [key]: value,
        }))
      : [];
  const [a, b] = KEYS.map((key) => [{}, ...valuesAt(key)]);
  return [
    ...VALUES,
    [],
    ...spread([1, ...items]).flatMap((item) => [
      [item],
      [item, item],
      [1, item, "a"],
    ]),
    ...a.flatMap((one) => b.map((other) => ({ ...one, ...other }))),
    ...[part.anyOf, part.oneOf, part.allOf]
      .flat()
      .filter(Boolean)
      .flatMap(inputsFor),
  ];
}

it("never calls it info when Ajv refuses an input that it took", () => {
  const ajv = new Ajv2020({
    strict: false,
    validateSchema: false,
    code: { optimize: false },
  });
  let judged = 0;
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(9), fc.nat(), schema), {
    minLength: 4,
    maxLength: 4,
  });
  fc.assert(
    fc.property(schema, edits, (before, each) => {
      const valid = once(() =>
        inputsFor(before).filter((input) => ajv.validate(before, input)),
      );
      for (const after of each.map((edit) => edited(before, edit))) {
        const kinds = changes("inputSchema", around(before), around(after)).map(
          ({ kind }) => kind,
        );
        const isSame = JSON.stringify(before) === JSON.stringify(after);
        if (isSame || kinds.some((kind) => kind !== "info")) continue;
        const takes = ajv.compile(after);
        judged += 1;
        expect(
          valid().find((input) => !takes(input)),
          JSON.stringify(after),
        ).toBeUndefined();
      }
    }),
    { seed: 13, numRuns: 400, endOnFailure: true },
  );
  // A differ that called every change breaking would pass the above.
  expect(judged).toBeGreaterThan(200);
});
