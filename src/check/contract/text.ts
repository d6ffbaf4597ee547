import { type Contract, isUnknown } from "../../model/contract.js";
import { type Schema, subschemasOf } from "../../model/schema-nodes.js";
import { quote } from "../../util/text.js";
import type { Hit, ToolRule } from "../tool-rule.js";

// Bidirectional overrides and isolates, and Unicode tag characters.
const HIDDEN = /[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u;
// The flags of England, Scotland and Wales are spelled with tag characters.
const FLAG = /\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}/gu;
const STEERING =
  /\b(ignore (all |any )?(previous|prior|other) (instructions|tools)|(do not|don't|never) use (any )?other tools?|(best|most effective) (tool|function) (for|available)|always (use|call|prefer) this tool (first|instead))\b/i;

interface Text {
  at: string | Schema;
  label: string;
  text: unknown;
}

export function textsOf(tool: Contract): Text[] {
  return [
    ...(["description", "title", "prompt"] as const).map((at) => ({
      at,
      label: `Its ${at}`,
      text: tool[at],
    })),
    ...[
      ...subschemasOf(tool.inputSchema),
      ...subschemasOf(tool.outputSchema),
    ].map(({ schema, path }) => ({
      at: schema,
      label: `The description of ${path ? quote(path) : "its schema"}`,
      text: schema.description,
    })),
  ];
}

export const descriptionClean: ToolRule = {
  id: "description-clean",
  severity: "error",
  reason: "The model reads, and may obey, text that a reviewer cannot see.",
  inspect: () => (tool) =>
    textsOf(tool).flatMap(({ at, label, text }): Hit[] => {
      if (typeof text !== "string") return [];
      const hidden = HIDDEN.exec(text.replace(FLAG, ""))?.[0].codePointAt(0);
      if (hidden !== undefined) {
        return [
          {
            at,
            message: `${label} holds the invisible character U+${hidden.toString(16).toUpperCase()}.`,
            fix: "Retype the text without it.",
          },
        ];
      }
      const phrase = STEERING.exec(text)?.[0];
      if (phrase === undefined) return [];
      return [
        {
          at,
          severity: "warning",
          isAdvice: true,
          message: `${label} steers the model: ${quote(phrase)}.`,
          fix: "Say what the tool does and when it fits, and leave the choice to the model.",
        },
      ];
    }),
};

const PLACEHOLDER = /^\W*(TODO|TBD|FIXME)\s*(:|\W*$)/i;

/** The part of the rule that is no matter of taste. `audit` asks more. */
export const descriptionGiven: ToolRule = {
  id: "description-useful",
  severity: "warning",
  reason: "A model picks a tool by its description.",
  isAboutTool: true,
  inspect: () => (tool) => {
    const text = tool.description?.trim() ?? "";
    if (isUnknown(tool, "description") || (text && !PLACEHOLDER.test(text)))
      return [];
    return [
      {
        at: "description",
        since: 2,
        message: text
          ? "Its description is a placeholder."
          : "It has no description.",
        fix: DESCRIBE_IT,
      },
    ];
  },
};

export const DESCRIBE_IT =
  "Say what it does, when to use it, and what it returns.";
