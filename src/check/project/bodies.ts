import { handlersOf } from "../../inventory/effects.js";
import type { Inventory } from "../../inventory/inventory.js";
import type { GuardedTool, ProjectTool } from "../../model/contract.js";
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

/** What a tool has beside its contract: its body, limits and examples. */
export function checkBodies(inventory: Inventory): Finding[] {
  return [
    ...inventory.tools.flatMap((tool) => checkBody(inventory, tool)),
    ...inventory.guarded.flatMap((tool) =>
      checkSettings(inventory.project, tool),
    ),
  ];
}

function checkBody(inventory: Inventory, tool: ProjectTool): Finding[] {
  const isGuarded = tool.form === "guarded";
  const finding = {
    ...atField(tool, isGuarded ? "call" : "name"),
    message: "Its body is not implemented.",
  };
  if (isGuarded && tool.isStub)
    return [
      report(notImplemented, {
        ...finding,
        fix: "Replace `throw notImplemented(…)` in call() with the tool's work.",
      }),
    ];
  // A guarded tool's hooks follow its `call`.
  const handlers = handlersOf(inventory, tool).slice(
    0,
    isGuarded ? 1 : undefined,
  );
  return handlers.length > 0 && handlers.every(({ node }) => isUnfinished(node))
    ? [
        report(notImplemented, {
          ...finding,
          since: 2,
          fix: "Write the tool's work in it, or take the tool out.",
        }),
      ]
    : [];
}

function checkSettings(project: Project, tool: GuardedTool): Finding[] {
  const { timeoutMs, exampleInputs } = settingsOf(project, tool);
  const limits = Object.entries({
    maxResultChars: tool.maxResultChars,
    timeoutMs,
  }).filter(
    ([, value]) =>
      typeof value === "number" &&
      !(Number.isInteger(value) && value >= 1 && value <= MAX_TIMEOUT_MS),
  );
  return [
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
