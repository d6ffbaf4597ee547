import type { FoundTool, GuardedTool } from "../../model/contract.js";
import { CANONICAL_ORDER } from "../../model/field-order.js";
import { joinPath, subschemasOf } from "../../model/schema-nodes.js";
import { quote } from "../../util/text.js";
import type { ToolRule } from "../tool-rule.js";

export const fieldOrder: ToolRule<GuardedTool> = {
  id: "field-order",
  severity: "warning",
  reason: "With one order, a reviewer finds any tool's flags at a glance.",
  isAboutTool: true,
  inspect: () => (tool) => {
    const keys = tool.keys.filter((key) => CANONICAL_ORDER.includes(key));
    const wanted = CANONICAL_ORDER.filter((key) => keys.includes(key));
    const index = wanted.findIndex((key, at) => key !== keys[at]);
    const at = wanted[index];
    if (at === undefined) return [];
    return [
      {
        at,
        message: `${at} comes after ${keys[index]}.`,
        fix: `Order the fields: ${wanted.join(", ")}.`,
      },
    ];
  },
};

/** Reports each parameter that starts from one of the zod calls in `fixes`. */
function builtWith(
  fixes: Record<string, string>,
  problem: string,
): ToolRule<FoundTool>["inspect"] {
  return () => (tool) =>
    subschemasOf(tool.inputSchema).flatMap(({ schema, path, pointer }) => {
      const builder =
        tool.source.builders[joinPath("inputSchema", pointer)] ?? "";
      const fix = fixes[builder];
      const message = `The parameter ${quote(path)} is z.${builder}(), ${problem}.`;
      return fix === undefined ? [] : [{ at: schema, message, fix }];
    });
}

const noCoerceBoolean: ToolRule<FoundTool> = {
  id: "no-coerce-boolean",
  severity: "error",
  reason: 'It reads the text "false" as true, which can widen a delete.',
  inspect: builtWith(
    {
      "coerce.boolean": "Use z.boolean().",
    },
    'which reads "false" as true',
  ),
};

const paramIsJson: ToolRule<FoundTool> = {
  id: "param-is-json",
  severity: "error",
  reason: "A model sends JSON, so it can never supply a Date or a bigint.",
  inspect: builtWith(
    {
      date: "Use z.iso.datetime(), and make the Date in the handler.",
      bigint: "Use z.number().int(), or z.string() for very large values.",
    },
    "which no JSON value fits",
  ),
};

/** The rules about a tool of any form that only its source can decide. */
export const SOURCE_RULES: readonly ToolRule<FoundTool>[] = [
  noCoerceBoolean,
  paramIsJson,
];
