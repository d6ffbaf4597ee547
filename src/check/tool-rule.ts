import {
  type Contract,
  type FieldPath,
  type Form,
  isUnknown,
} from "../model/contract.js";
import type { Finding } from "../model/finding.js";
import { joinPath, type Schema, subschemasOf } from "../model/schema-nodes.js";
import { atField, type Details, report, type Rule } from "./rule.js";

export interface Hit extends Pick<
  Details,
  "message" | "fix" | "severity" | "since"
> {
  /** The field (by its path) or schema node at fault. Default: the name. */
  at?: string | Schema;
  /** A matter of taste: `audit` offers it, and the CI gate keeps quiet. */
  isAdvice?: boolean;
  /** A flag of `add` allows it, so the CI gate only warns. */
  isOverride?: boolean;
  /** No provider is known to refuse it, so a tool in the repo's form, which may well be in use, gets a note. */
  isUnproven?: boolean;
}

export interface ToolRule<Tool = Contract> extends Rule {
  /** Given every tool first, so that comparing them stays linear. */
  inspect(all: readonly Tool[]): (tool: Tool) => Hit[];
}

/** A tool's name, unless a part of it is a guess. */
export function exactName(tool: Contract): string | undefined {
  return isUnknown(tool, "name") ? undefined : tool.name;
}

export function applyRules<Tool extends Contract & { form?: Form }>(
  rules: readonly ToolRule<Tool>[],
  tools: readonly Tool[],
  { advice }: { advice: boolean },
): Finding[] {
  return rules.flatMap((rule) => {
    const inspect = rule.inspect(tools);
    return tools.flatMap((tool) =>
      inspect(tool)
        .filter(({ isAdvice }) => advice || !isAdvice)
        .map(({ at = "name", ...hit }) =>
          report(rule, {
            ...hit,
            ...(hit.isOverride && !advice && { severity: "warning" }),
            ...(hit.isUnproven && tool.form === "repo" && { severity: "info" }),
            ...atField(tool, pathOfHit(tool, at)),
          }),
        ),
    );
  });
}

export function pathOfHit(tool: Contract, at: string | Schema): FieldPath {
  if (typeof at === "string") return at;
  const paths = (["inputSchema", "outputSchema"] as const).flatMap((field) =>
    subschemasOf(tool[field])
      .filter(({ schema }) => schema === at)
      .map(({ pointer }) => joinPath(field, pointer)),
  );
  return paths[0] ?? "inputSchema";
}
