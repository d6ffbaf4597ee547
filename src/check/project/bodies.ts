import { handlersOf } from "../../inventory/effects.js";
import type { Inventory } from "../../inventory/inventory.js";
import type { GuardedTool } from "../../model/contract.js";
import type { Finding } from "../../model/finding.js";
import type { Project } from "../../project/project.js";
import { isUnfinished, settingsOf } from "../../typescript/definitions/body.js";
import { MAX_TIMEOUT_MS } from "../../util/deadline.js";
import {
  EXAMPLES_VALID,
  misfitHits,
  problemsWith,
} from "../contract/examples.js";
import { atField, report } from "../rule.js";
import { PROJECT_RULES } from "./rules.js";

const { notImplemented, limitValid } = PROJECT_RULES;
const UNFINISHED = {
  message: "Its body is not implemented.",
  fix: "Write the tool's work in it, or take the tool out.",
};

/** What a tool has beside its contract: its body, limits and examples. */
export function checkBodies(inventory: Inventory): Finding[] {
  return [
    ...inventory.guarded.flatMap((tool) =>
      checkGuarded(inventory.project, tool),
    ),
    ...inventory.repo
      .filter((tool) => {
        const handlers = handlersOf(inventory, tool);
        return (
          handlers.length > 0 &&
          handlers.every(({ node }) => isUnfinished(node))
        );
      })
      .map((tool) =>
        report(notImplemented, { ...atField(tool, "name"), ...UNFINISHED }),
      ),
  ];
}

function checkGuarded(project: Project, tool: GuardedTool): Finding[] {
  const { call, timeoutMs, exampleInputs } = settingsOf(project, tool);
  const body = tool.isStub
    ? {
        fix: "Replace `throw notImplemented(…)` in call() with the tool's work.",
      }
    : call && isUnfinished(call) && { since: 2 };
  const limits = Object.entries({
    maxResultChars: tool.maxResultChars,
    timeoutMs,
  }).filter(
    ([, value]) =>
      typeof value === "number" &&
      !(Number.isInteger(value) && value >= 1 && value <= MAX_TIMEOUT_MS),
  );
  return [
    ...(body
      ? [
          report(notImplemented, {
            ...atField(tool, "call"),
            ...UNFINISHED,
            ...body,
          }),
        ]
      : []),
    ...limits.map(([key, value]) =>
      report(limitValid, {
        ...atField(tool, key),
        message: `Its ${key} is ${String(value)}.`,
        fix: `Give a whole number from 1 to ${MAX_TIMEOUT_MS}, or leave it out.`,
      }),
    ),
    ...misfitHits(problemsWith(tool, exampleInputs)).map((hit) =>
      report(EXAMPLES_VALID, {
        ...hit,
        ...atField(tool, "examples"),
        since: 2,
      }),
    ),
  ];
}
