import { words } from "../spec/name.js";
import { mainVerb } from "../spec/safety.js";
import type { ToolRule } from "./tool-rule.js";

export const safetyDeclared: ToolRule = {
  id: "safety-declared",
  severity: "warning",
  reason:
    "Clients decide from these flags whether to ask the user before a call.",
  isAboutTool: true,
  inspect:
    () =>
    ({ isReadOnly, isDestructive }) => {
      if (isReadOnly || isDestructive !== undefined) return [];
      const destructive =
        "isDestructive (MCP: destructiveHint): true if it can delete or overwrite, else false.";
      return [
        isReadOnly === undefined
          ? {
              message: "It says neither that it only reads nor how it writes.",
              fix: `Set isReadOnly (MCP: readOnlyHint). If it writes, also set ${destructive}`,
            }
          : {
              at: "isReadOnly",
              message: "It writes, but does not say whether it is destructive.",
              fix: `Set ${destructive}`,
            },
      ];
    },
};

export const safetyConsistent: ToolRule = {
  id: "safety-consistent",
  severity: "error",
  reason: "A client may run a read-only tool without asking anyone.",
  isAboutTool: true,
  inspect:
    () =>
    ({ name = "", isReadOnly, isDestructive }) => {
      if (isReadOnly !== true) return [];
      const at = "isReadOnly";
      if (isDestructive === true) {
        return [
          {
            at,
            message: "It is marked both read-only and destructive.",
            fix: "Set one of the two flags to false.",
          },
        ];
      }
      const verb = mainVerb(words(name));
      if (!verb || verb.effect === "reads") return [];
      const destroys = verb.effect === "destroys";
      return [
        {
          at,
          message: `It is marked read-only, but "${verb.word}" ${destroys ? "destroys" : "may change"} data.`,
          fix: `Mark it as ${destroys ? "destructive" : "writing"} and not read-only, or rename it if it only reads.`,
          ...(!destroys && { severity: "warning", isAdvice: true }),
        },
      ];
    },
};
