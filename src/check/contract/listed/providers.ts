import type { Finding } from "../../../model/finding.js";
import {
  entriesOf,
  type Schema,
  subschemasOf,
  targetOf,
} from "../../../model/schema-nodes.js";
import { aimsAt } from "../../../model/targets.js";
import { closure } from "../../../util/collections.js";
import { isRecord } from "../../../util/json.js";
import { report, type Rule } from "../../rule.js";
import type { ToolRule } from "../../tool-rule.js";
import {
  asText,
  type Audience,
  type ListedTool,
  subject,
} from "./listed-tool.js";
import { allowsType } from "./shape.js";

/** A rule that asks of each part of the input what a provider would refuse in it. */
function subset(
  rule: Rule,
  fix: string,
  faultsOf: (schema: Schema, root: Schema) => (string | false)[],
): ToolRule<ListedTool> {
  return {
    ...rule,
    inspect: () => (tool) =>
      subschemasOf(tool.inputSchema).flatMap(({ schema, path }) => {
        const faults = faultsOf(schema, tool.inputSchema).filter(Boolean);
        const message = `${subject(path)} has ${faults.join(", ")}.`;
        return faults.length > 0 ? [{ at: schema, message, fix }] : [];
      }),
  };
}

function keywords(schema: Schema, list: string): string[] {
  return list.split(/\s+/).filter((word) => Object.hasOwn(schema, word));
}

function keywordsBut(schema: Schema, list: string): string[] {
  const allowed = list.split(/\s+/);
  return Object.keys(schema).filter((word) => !allowed.includes(word));
}

function formatBut({ format }: Schema, more = ""): string | false {
  const listed = `date-time time date duration email hostname ipv4 ipv6 uuid ${more}`;
  const name = asText(format);
  return (
    name !== undefined && !listed.split(" ").includes(name) && `format: ${name}`
  );
}

function openness(schema: Schema): string | false {
  const isOpen =
    allowsType(schema, "object") && schema.additionalProperties !== false;
  return isOpen && "no additionalProperties: false";
}

/** The escapes and group openings of a pattern. In a character class, neither has its meaning. */
function syntaxOf({ pattern }: Schema): string[] {
  return (
    (asText(pattern) ?? "").match(/\\.|\[(\\.|[^\]\\])*\]?|\(\?<?[=!]/g) ?? []
  );
}

function hasLookaround(schema: Schema): boolean {
  return syntaxOf(schema).some((each) => each.startsWith("("));
}

const openaiStrict = subset(
  {
    id: "openai-strict",
    severity: "error",
    reason: "OpenAI's strict mode refuses the request.",
  },
  "Close each object, require every key (an optional one allows null) and drop those keywords; or turn strict off.",
  (schema, root) => {
    const optional = optionalKeys(schema);
    const values = [schema.enum ?? []].flat();
    return [
      openness(schema),
      optional.length > 0 && `optional keys (${optional.join(", ")})`,
      ...keywords(
        schema,
        `allOf oneOf not if then else dependentRequired dependentSchemas
        propertyNames patternProperties prefixItems uniqueItems`,
      ),
      formatBut(schema),
      values.length > 250 &&
        over(
          lengthOf(values),
          15_000,
          "characters in an enum of more than 250 values",
        ),
      ...(schema === root ? openaiSize(root) : []),
    ];
  },
);

function openaiSize(root: Schema): (string | false)[] {
  const nodes = subschemasOf(root);
  const values = nodes.flatMap(({ schema }) => [schema.enum ?? []].flat());
  const keys = nodes.flatMap(({ key }) => key ?? []);
  const others = nodes.flatMap(({ schema }) => [
    schema.const,
    ...[schema.$defs, schema.definitions]
      .flatMap(entriesOf)
      .map(([name]) => name),
  ]);
  return [
    over(values.length, 1000, "enum values"),
    over(keys.length, 5000, "properties"),
    over(
      lengthOf([...values, ...keys, ...others]),
      120_000,
      "characters in names and values",
    ),
    over(depthOf(root), 10, "levels of objects"),
  ];
}

function over(count: number, most: number, what: string): string | false {
  return count > most && `${count} ${what} (the limit is ${most})`;
}

function lengthOf(values: readonly unknown[]): number {
  return values.map((each) => asText(each) ?? "").join("").length;
}

function depthOf(root: Schema): number {
  return subschemasOf(root)
    .filter(({ schema }) => allowsType(schema, "object"))
    .map(
      ({ pointer }) => pointer.match(/(^|\.)properties\.[^.]*/g)?.length ?? 0,
    )
    .reduce((most, above) => Math.max(most, above + 1), 0);
}

function optionalKeys(schema: Schema): string[] {
  const required = new Set([schema.required].flat());
  return entriesOf(schema.properties)
    .map(([key]) => key)
    .filter((key) => !required.has(key));
}

const anthropicStrict = subset(
  {
    id: "anthropic-strict",
    severity: "error",
    reason: "Anthropic's strict mode refuses the request.",
  },
  "Close each object and state limits in the description; or turn strict off.",
  (schema, root) => {
    const parts = [schema.allOf ?? []].flat().filter(isRecord);
    const escapes = syntaxOf(schema);
    const ref = asText(schema.$ref);
    return [
      openness(schema),
      ...keywords(
        schema,
        `oneOf not minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
        minLength maxLength maxItems uniqueItems contains minContains maxContains`,
      ),
      typeof schema.minItems === "number" &&
        schema.minItems > 1 &&
        "minItems above 1",
      formatBut(schema, "uri"),
      "anyOf" in schema &&
        keywords(schema, "type properties").length > 0 &&
        "anyOf beside type or properties",
      parts.length > 1 &&
        parts.some((part) => keywords(part, "$ref anyOf allOf").length > 0) &&
        "allOf over $ref, anyOf or allOf",
      new Set(parts.flatMap(({ type }) => asText(type) ?? [])).size > 1 &&
        "allOf of different types",
      [schema.const, schema.enum]
        .flat()
        .some((each) => typeof each === "object" && each !== null) &&
        "an object or array as a value of enum or const",
      hasLookaround(schema) && "a pattern with lookaround",
      escapes.some((each) => /^\\b$/i.test(each)) &&
        "a pattern with a word boundary",
      escapes.some((each) => /^\\[1-9k]$/.test(each)) &&
        "a pattern with a backreference",
      ref !== undefined && !ref.startsWith("#") && "an external $ref",
      isRecursive(schema, root) && "a recursive $ref",
    ];
  },
);

/** Whether following a `$ref`, and those in what it leads to, comes back to it. */
function isRecursive(schema: Schema, root: Schema): boolean {
  const next = (from: Schema): Schema[] =>
    subschemasOf(targetOf(root, from.$ref))
      .filter(
        (each) =>
          "$ref" in each.schema &&
          !/^(\$defs|definitions)\./.test(each.pointer),
      )
      .map((each) => each.schema);
  return closure(next(schema), next).has(schema);
}

/** Anthropic's limits on all the strict tools of one request together. */
export function overStrictLimits(
  tools: readonly ListedTool[],
  audience: Audience,
): Finding[] {
  if (!aimsAt(audience, "anthropic-strict")) return [];
  const nodes = tools.flatMap(({ inputSchema }) => subschemasOf(inputSchema));
  const unions = nodes.filter(
    ({ key, schema }) =>
      key !== undefined && ("anyOf" in schema || Array.isArray(schema.type)),
  );
  return [
    over(tools.length, 20, "tools"),
    over(
      nodes.flatMap(({ schema }) => optionalKeys(schema)).length,
      24,
      "optional parameters",
    ),
    over(unions.length, 16, "parameters with a union type"),
  ].flatMap((fault) =>
    fault
      ? report(anthropicStrict, {
          message: `The list has ${fault}.`,
          fix: "Turn strict on for fewer tools, or make their parameters required and of one type.",
        })
      : [],
  );
}

const geminiSubset = subset(
  {
    id: "gemini-subset",
    severity: "error",
    reason:
      "One keyword that Gemini's parameters field lacks fails every turn.",
  },
  "Send the schema as parametersJsonSchema, or do without those keywords.",
  (schema) => [
    ...keywordsBut(
      schema,
      `type format title description nullable default example enum anyOf pattern
      items minItems maxItems minLength maxLength minimum maximum
      properties required propertyOrdering minProperties maxProperties`,
    ),
    Array.isArray(schema.type) && "a list of types",
    Array.isArray(schema.enum) &&
      schema.enum.some((value) => typeof value !== "string") &&
      "an enum that is not of strings",
  ],
);

export function providerRules(audience: Audience): ToolRule<ListedTool>[] {
  const patternPortable = subset(
    {
      id: "pattern-portable",
      severity: aimsAt(audience, "openai") ? "error" : "warning",
      reason: "OpenAI refuses a request whose schema has such a pattern.",
    },
    "Leave the pattern out of the schema, and check it in the tool.",
    (schema) => [hasLookaround(schema) && "a pattern with lookaround"],
  );
  return [
    patternPortable,
    ...(aimsAt(audience, "openai-strict") ? [openaiStrict] : []),
    ...(aimsAt(audience, "anthropic-strict") ? [anthropicStrict] : []),
    ...(aimsAt(audience, "gemini") ? [geminiSubset] : []),
  ];
}
