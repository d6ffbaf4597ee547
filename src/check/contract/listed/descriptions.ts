import { words } from "../../../model/name.js";
import { subschemasOf } from "../../../model/schema-nodes.js";
import { quote } from "../../../util/text.js";
import type { Hit, ToolRule } from "../../tool-rule.js";
import { EXAMPLES_VALID, misfitHits } from "../examples.js";
import { DESCRIBE_IT, descriptionGiven } from "../text.js";
import type { ListedTool } from "./listed-tool.js";

const FILLER = new Set(["a", "an", "the", "of", "for", "in", "tool"]);

export const descriptionUseful: ToolRule<ListedTool> = {
  ...descriptionGiven,
  inspect(all) {
    const firsts = new Map(
      all.toReversed().map((tool) => [tool.description, tool]),
    );
    const inspectGiven = descriptionGiven.inspect(all);
    return (tool): Hit[] => {
      const at = "description";
      const fix = DESCRIBE_IT;
      const text = tool.description?.trim() ?? "";
      const duplicate = firsts.get(tool.description) ?? tool;
      const problem =
        inspectGiven(tool)[0]?.message ||
        (restates(text, tool.name) &&
          "Its description only restates its name.") ||
        (duplicate !== tool &&
          `Its description is that of ${quote(duplicate.name)}.`);
      if (problem) return [{ at, message: problem, fix }];
      // Most tools in use have a single sentence, so that alone is only a note.
      return /[.!?]\s+\S|[\n。].*\S/.test(text)
        ? []
        : [
            {
              at,
              severity: "info",
              message: "Its description is one sentence.",
              fix,
            },
          ];
    };
  },
};

function restates(text: string, name: string): boolean {
  const stem = (word: string): string => word.replace(/s$/, "");
  const known = new Set(words(name).map(stem));
  // `words` knows only ASCII, and would find nothing new in other scripts.
  return (
    !/[^\P{L}a-zA-Z]/u.test(text) &&
    words(text).every((word) => FILLER.has(word) || known.has(stem(word)))
  );
}

const MAX_DESCRIPTION = 2048;

export const descriptionLength: ToolRule<ListedTool> = {
  id: "description-length",
  severity: "warning",
  reason: "Claude Code has cut longer descriptions without saying so.",
  isAboutTool: true,
  inspect:
    () =>
    ({ description = "" }) =>
      description.length > MAX_DESCRIPTION
        ? [
            {
              at: "description",
              message: `Its description has ${description.length} characters.`,
              fix: `Keep it, with its examples, within ${MAX_DESCRIPTION}; put what matters first.`,
            },
          ]
        : [],
};

const NAMES_RESULT =
  /\b(return|result|respon[sd]|output|yield|give|get|list|retriev|fetch|show|read|search|find)/i;

export const outputDeclared: ToolRule<ListedTool> = {
  id: "output-declared",
  severity: "info",
  reason: "A model plans its next step from what it expects back.",
  isAboutTool: true,
  inspect:
    () =>
    ({ outputSchema, description = "" }) =>
      outputSchema || NAMES_RESULT.test(description)
        ? []
        : [
            {
              message: "Nothing says what it returns.",
              fix: "Add an output schema, or a sentence about the result.",
            },
          ],
};

export const examplesValid: ToolRule<ListedTool> = {
  ...EXAMPLES_VALID,
  inspect:
    () =>
    ({ facts, inputSchema }): Hit[] => {
      if (!facts) return [];
      const isIntricate = subschemasOf(inputSchema).some(
        ({ path, schema }) => path && (schema.properties || schema.pattern),
      );
      if (facts.exampleProblems.length === 0 && isIntricate) {
        return [
          {
            severity: "info",
            message:
              "Its input is nested or has a pattern, but it has no example.",
            fix: "Add one to its examples field.",
          },
        ];
      }
      return misfitHits(facts.exampleProblems);
    },
};
