import { CHECK_RULES } from "../../check/run-rules.js";
import type { Finding } from "../../model/finding.js";
import { ownVersion } from "../../util/assets.js";
import { inert } from "../../util/text.js";
import { checkoutPath } from "./annotations.js";

const LEVELS = { error: "error", warning: "warning", info: "note" };

/** In SARIF's plain text, `{0}` is a placeholder and `[x](y)` a link. */
function plain(text: string): { text: string } {
  return {
    text: inert(text)
      .replace(/[{}]/g, "$&$&")
      .replace(/(\\*)([[\]])/g, "$1$1\\$2"),
  };
}

/** The findings of `check` as a SARIF 2.1.0 log. `root` is the folder that their files are relative to. */
export function toSarif(findings: readonly Finding[], root: string): object {
  const driver = {
    name: "create-agent-tool",
    version: ownVersion(),
    rules: CHECK_RULES.map(({ id, severity, reason }) => ({
      id,
      shortDescription: plain(reason),
      defaultConfiguration: { level: LEVELS[severity] },
    })),
  };
  const results = findings.map(
    // Code scanning refuses a result with no place.
    ({
      rule,
      severity,
      tool,
      message,
      fix,
      file = "package.json",
      line = 1,
    }) => ({
      ruleId: rule,
      level: LEVELS[severity],
      message: plain(`${tool ? `${tool}: ` : ""}${message} Fix: ${fix}`),
      locations: [
        {
          physicalLocation: {
            artifactLocation: {
              uri: checkoutPath(file, root).replace(
                /[^/]+/g,
                encodeURIComponent,
              ),
              uriBaseId: "%SRCROOT%",
            },
            region: { startLine: line },
          },
        },
      ],
    }),
  );
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, results }],
  };
}
