import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { audit } from "../../../src/commands/audit/audit.js";
import {
  toolBudget,
  toolsListed,
} from "../../../src/check/contract/listed/budget.js";
import { AUDIT_RULE_IDS } from "../../../src/check/contract/listed/ids.js";
import { definitionRules } from "../../../src/check/contract/listed/index.js";
import { toolLoads } from "../../../src/check/contract/listed/loading.js";
import { TARGETS } from "../../../src/model/targets.js";
import { makeFolder } from "../../support/project.js";

const folder = makeFolder();

function auditList(tools, targets) {
  folder.write("tools.json", { tools });
  return audit(
    { cwd: folder.root, file: "tools.json", targets },
    new AbortController().signal,
  );
}

const sound = (more = {}) => ({
  name: "shop_get_order",
  description: "Look up one order. Returns its lines.",
  inputSchema: { type: "object" },
  annotations: { readOnlyHint: true },
  ...more,
});
const taking = (schema, key = "rows") =>
  sound({
    inputSchema: {
      type: "object",
      properties: { [key]: { description: "Rows", ...schema } },
    },
  });
const marked = (name, readOnlyHint, destructiveHint) =>
  sound({ name, annotations: { readOnlyHint, destructiveHint } });
const nested = (depth) =>
  depth === 0
    ? { type: "string" }
    : { type: "object", properties: { a: nested(depth - 1) } };
const closed = (properties, required = Object.keys(properties)) =>
  sound({
    inputSchema: {
      type: "object",
      properties,
      required,
      additionalProperties: false,
    },
  });
const TEXT = { type: "string", description: "Text" };
const LOOKAHEAD = { type: "string", pattern: "^(?!tmp-)" };

// A tool, the targets, and every finding that it must get.
const CASES = [
  [sound(), "", ""],
  [marked("shop_delete_order", true), "", "error safety-consistent"],
  [marked("deleteOrder", false, false), "", "error safety-consistent"],
  [marked("shop_create_order", true), "", "error safety-consistent"],
  [marked("shop_remove_tag", false, false), "", "warning safety-consistent"],
  [marked("shop_get_create_options", true), "", "warning safety-consistent"],
  [marked("shop_query_orders", true), "", ""],
  [marked("resend_list_emails", true), "", ""],
  [marked("resend_email", true), "", "warning safety-consistent"],
  [marked("update_list", true), "", "error safety-consistent"],
  [taking({ type: ["string", "null"] }), "gemini", "error gemini-subset"],
  [marked("shop_delete_order", false, true), "", ""],
  [marked("shop_delete_order"), "", "warning safety-declared"],
  [
    marked("shop_get_order", "true"),
    "",
    "error schema-valid, warning safety-declared",
  ],
  [
    marked("shop_ship_order"),
    "claude-directory",
    "error safety-declared, warning safety-declared, warning safety-declared",
  ],
  [sound({ name: `get_${"x".repeat(58)}` }), "", "warning name-valid"],
  [sound({ name: `get_${"x".repeat(58)}` }), "cursor", "error name-valid"],
  [sound({ inputSchema: undefined }), "", "error root-object"],
  [taking({ type: "str" }), "", "error schema-valid"],
  [taking({ type: "array", items: [TEXT, TEXT] }), "", "error schema-valid"],
  [taking({ type: "array", prefixItems: [TEXT] }), "", "warning array-items"],
  [taking({ type: ["array", "null"] }), "", "error array-items"],
  [taking({ type: "array", items: {} }), "", ""],
  [taking({ $ref: "#/$defs/Row" }), "", "error no-ref"],
  [
    taking(
      { type: "array", items: { $ref: "#/properties/a~1b%20c" } },
      "a/b c",
    ),
    "",
    "error param-key-valid, warning no-ref",
  ],
  [sound({ outputSchema: { type: "array" } }), "", "warning schema-valid"],
  [
    sound({
      outputSchema: {
        type: "object",
        $schema: "http://json-schema.org/draft-07/schema#",
      },
    }),
    "",
    "warning schema-valid",
  ],
  [taking(LOOKAHEAD), "", "warning pattern-portable"],
  [taking(LOOKAHEAD), "openai", "error pattern-portable"],
  [taking({ type: "string", pattern: "\\(?=[(?!]" }), "openai", ""],
  [closed({ tag: TEXT }, []), "openai", ""],
  [closed({ tag: TEXT }, []), "openai-strict", "error openai-strict"],
  [
    closed({ tag: { ...nested(1), description: "Tag" } }),
    "openai-strict",
    "error openai-strict",
  ],
  [closed({ tag: TEXT }), "openai-strict,anthropic-strict", ""],
  [
    closed({ tag: { ...TEXT, minLength: 1 } }),
    "anthropic-strict",
    "error anthropic-strict",
  ],
  [taking({ type: "integer", exclusiveMinimum: 0 }), "", ""],
  [
    taking({ type: "integer", exclusiveMinimum: 0 }),
    "gemini",
    "error gemini-subset",
  ],
  [taking({ enum: [1, 2] }), "gemini", "error gemini-subset"],
  [taking(TEXT, "const"), "gemini", ""],
  [
    taking({ enum: ["list", "delete"] }, "action"),
    "",
    "warning no-mixed-read-write",
  ],
  [taking({ enum: ["get", "get_check_runs"] }, "method"), "", ""],
  [
    {
      ...taking({ enum: ["GET", "PUT"] }, "method"),
      title: "T",
      annotations: { readOnlyHint: true, openWorldHint: true },
    },
    "claude-directory",
    "error no-mixed-read-write",
  ],
  [
    sound({ description: undefined }),
    "",
    "warning description-useful, info output-declared",
  ],
  [sound({ description: "Gets the order" }), "", "warning description-useful"],
  [
    sound({ description: "TODO: say what it returns" }),
    "",
    "warning description-useful",
  ],
  [sound({ description: "Todo lists are kept here. Returns one." }), "", ""],
  [
    sound({
      description: "注文を取得します。明細を返します。",
      outputSchema: { type: "object" },
    }),
    "",
    "",
  ],
  [
    sound({ description: "Returns one order's lines" }),
    "",
    "info description-useful",
  ],
  [
    sound({ description: "Returns it. ".repeat(171) }),
    "",
    "warning description-length",
  ],
  [taking(nested(3)), "", ""],
  [taking(nested(4)), "", "warning input-simple"],
  [
    closed(
      Object.fromEntries([...Array(20).keys()].map((n) => [`p${n}`, TEXT])),
    ),
    "",
    "warning input-simple",
  ],
];

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const fields = (count, schema) =>
  Object.fromEntries(times(count, (n) => [`p${n}`, schema]));
const deep = (depth) =>
  depth === 0 ? TEXT : closed({ a: deep(depth - 1) }).inputSchema;
const values = (count, pad = 1) => ({
  type: "string",
  enum: times(count, (n) => `${n}`.padStart(pad, "v")),
});

describe("a provider's limits", () => {
  const refusals = async (tools, target) =>
    (await auditList(tools, [target])).findings
      .filter(({ rule }) => rule.startsWith(target))
      .map(({ message }) => message)
      .join(" ");
  const TREE = { ...closed({ kid: { $ref: "#/$defs/Node" } }).inputSchema };

  // The target, the most that it takes, the least that it refuses, and why.
  it.each([
    [
      "anthropic-strict",
      { ...TEXT, pattern: "[\\b]\\\\b" },
      { ...TEXT, pattern: "\\bid" },
      "word boundary",
    ],
    [
      "anthropic-strict",
      { ...TEXT, pattern: "(a)1" },
      { ...TEXT, pattern: "(a)\\1" },
      "backreference",
    ],
    [
      "anthropic-strict",
      { ...TEXT, format: "uri" },
      { ...TEXT, format: "regex" },
      "format: regex",
    ],
    [
      "anthropic-strict",
      { type: "array", items: TEXT, minItems: 1 },
      { type: "array", items: TEXT, uniqueItems: true },
      "uniqueItems",
    ],
    [
      "anthropic-strict",
      { enum: [1, null] },
      { enum: [[1]] },
      "as a value of enum",
    ],
    ["anthropic-strict", TEXT, { $ref: "#" }, "recursive"],
    ["openai-strict", values(1000), values(1001), "1001 enum values"],
    ["openai-strict", values(250, 61), values(251, 60), "15060 characters"],
    ["openai-strict", deep(9), deep(10), "11 levels"],
    [
      "openai-strict",
      { ...TEXT, format: "uuid" },
      { ...TEXT, format: "uri" },
      "format: uri",
    ],
    [
      "gemini",
      { ...TEXT, example: "a" },
      { ...TEXT, examples: ["a"] },
      "examples",
    ],
  ])("%s, case %#", async (target, taken, refused, why) => {
    const open = (schema) =>
      target === "gemini" ? taking(schema) : closed({ a: schema });
    expect(await refusals([open(taken)], target)).toBe("");
    expect(await refusals([open(refused)], target)).toContain(why);
  });

  it("tell a definition that is used twice from one that holds itself", async () => {
    const using = (Node) => {
      const tool = closed(fields(2, { $ref: "#/$defs/Node" }));
      return [
        { ...tool, inputSchema: { ...tool.inputSchema, $defs: { Node } } },
      ];
    };
    expect(await refusals(using(TEXT), "anthropic-strict")).toBe("");
    expect(await refusals(using(TREE), "anthropic-strict")).toContain(
      "recursive",
    );
  });

  it.each([
    [20, closed({}), "21 tools"],
    [12, closed(fields(2, TEXT), []), "26 optional parameters"],
    [
      8,
      closed({
        a: { type: ["string", "null"] },
        b: { anyOf: [TEXT, { type: "null" }] },
      }),
      "18 parameters with a union",
    ],
  ])(
    "count over the whole list: %i such tools are the most",
    async (most, tool, why) => {
      const list = (count) =>
        times(count, (n) => ({ ...tool, name: `get_${n}` }));
      expect(await refusals(list(most), "anthropic-strict")).toBe("");
      expect(await refusals(list(most + 1), "anthropic-strict")).toContain(why);
    },
  );
});

describe("the rules of audit", () => {
  it.each(CASES)("case %#", async (tool, targets, expected) => {
    const { findings } = await auditList([tool], targets.split(","));
    expect(
      findings.map(({ severity, rule }) => `${severity} ${rule}`).join(", "),
    ).toBe(expected);
  });

  it.each([
    [20, [], []],
    [129, [], ["info"]],
    [128, ["openai"], ["info"]],
    [129, ["openai-strict"], ["error"]],
  ])("weighs %i tools for %j", async (length, targets, severities) => {
    const tools = Array.from({ length }, (_, n) => ({
      ...closed({}),
      name: `get_${n}`,
      description: `Returns ${n}. Once.`,
    }));
    const { findings } = await auditList(tools, targets);
    expect(findings).toMatchObject(
      severities.map((severity) => ({ rule: "tool-budget", severity })),
    );
  });

  it("warns of an empty list", async () => {
    expect(await auditList([])).toMatchObject({
      ok: true,
      findings: [{ rule: "tools-listed", severity: "warning" }],
    });
  });

  it("judges any value under any keyword", async () => {
    const keyword = fc.constantFrom(
      ..."type properties items required enum $ref $id $schema $defs pattern anyOf minItems description".split(
        " ",
      ),
    );
    const { schema } = fc.letrec((tie) => ({
      schema: fc.dictionary(
        keyword,
        fc.oneof(
          { maxDepth: 3 },
          fc.constant({ toString: 1 }),
          fc.jsonValue({ maxDepth: 1 }),
          tie("schema"),
        ),
        { maxKeys: 4 },
      ),
    }));
    const tools = fc
      .sample(schema, { seed: 6, numRuns: 300 })
      .map((each, n) => ({
        ...taking(each, "action"),
        name: `get_${n}`,
        outputSchema: each,
      }));
    const { findings } = await auditList(tools, [...TARGETS]);
    expect(
      findings.filter(({ rule }) => rule === "schema-valid").length,
    ).toBeGreaterThan(300);
  });
});

it("lists for check the id of every rule that only audit has", () => {
  const rules = [
    toolLoads,
    toolsListed,
    toolBudget,
    ...definitionRules({ targets: TARGETS }),
  ];
  expect(AUDIT_RULE_IDS.toSorted()).toEqual(rules.map(({ id }) => id).sort());
});
