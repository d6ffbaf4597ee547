import { isUnknown } from "../../model/contract.js";
import { words } from "../../model/name.js";
import { mainVerb } from "../../model/safety.js";
import { entriesOf } from "../../model/schema-nodes.js";
import { exactName, type ToolRule } from "../tool-rule.js";

const PAGING_WORD =
  /^(limit|offset|cursor|page|max|top|first|last|count|size|num|skip|take|after|continuation|pagination)$/;

export const outputBounded: ToolRule = {
  id: "output-bounded",
  severity: "warning",
  reason:
    "An unpaged list outgrows the size cap, and the rest is out of reach.",
  isAboutTool: true,
  inspect: () => (tool) => {
    const { inputSchema } = tool;
    const verb = mainVerb(words(exactName(tool) ?? ""))?.word;
    if (verb !== "list" && verb !== "search") return [];
    if (
      !inputSchema ||
      isUnknown(tool, "inputSchema", "inputSchema.properties")
    )
      return [];
    const isPaged = entriesOf(inputSchema.properties).some(([key]) =>
      words(key).some((word) => PAGING_WORD.test(word)),
    );
    if (isPaged) return [];
    return [
      {
        at: "inputSchema",
        message: "It returns a list, but takes no limit, offset or cursor.",
        fix: "Add limit with offset or cursor, as --pagination does for a new tool.",
      },
    ];
  },
};
