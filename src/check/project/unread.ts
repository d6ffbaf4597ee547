import type { Inventory } from "../../inventory/inventory.js";
import type { Contract, FieldPath } from "../../model/contract.js";
import type { Finding } from "../../model/finding.js";
import { MAX_CODE_CHARS, sourcesOf } from "../../typescript/modules/sources.js";
import { syntaxError } from "../../typescript/syntax/parse.js";
import { atField, report } from "../rule.js";
import { PROJECT_RULES } from "./rules.js";

const { sourceUnreadable, sourceUnknown } = PROJECT_RULES;

/** The files that could not be read. It must come after the checks that follow a tool into other files. */
export function checkUnreadable({
  project,
  unparsed,
  oversized,
}: Inventory): Finding[] {
  const followed = sourcesOf(project)
    .opened.flatMap((file) => syntaxError(file) ?? [])
    .filter(({ file }) => project.files.roleOf(file) === "source");
  const problems = new Map(
    [...followed, ...unparsed].map((each) => [each.file, each]),
  );
  return [
    ...[...problems.values()].map(({ message, ...place }) =>
      report(sourceUnreadable, {
        ...place,
        message: `It does not parse, so what it holds was not judged: ${message}`,
        fix: "Correct it, and check again.",
      }),
    ),
    ...oversized.map((file) =>
      report(sourceUnreadable, {
        file,
        line: 1,
        severity: "info",
        message: `It has over ${MAX_CODE_CHARS.toLocaleString("en")} characters, so it was not read.`,
        fix: "If it holds tools, split it.",
      }),
    ),
  ];
}

const JUDGED =
  /^(name|description|is[A-Z]\w+|inputSchema(\.properties(\.[^.]+)?)?)$/;

/** The parts of a tool that a rule would have judged, if source showed them. */
export function unjudgedParts({ unknown }: Contract): FieldPath[] {
  return unknown.filter((path) => JUDGED.test(path));
}

/** The repo's tools, and the parts of them, that only running would show. */
export function checkUnknown({ repo, unresolved }: Inventory): Finding[] {
  const fix = "To judge them as they are sent, use `create-agent-tool audit`.";
  return [
    ...unresolved.map((at) =>
      report(sourceUnknown, {
        ...at,
        message: "Only running would show every tool that is offered here.",
        fix,
      }),
    ),
    ...repo.flatMap((tool) => {
      const parts = unjudgedParts(tool);
      return parts.length === 0
        ? []
        : report(sourceUnknown, {
            ...atField(tool, "name"),
            message: `Only running would show its ${parts.join(", ")}.`,
            fix,
          });
    }),
  ];
}
