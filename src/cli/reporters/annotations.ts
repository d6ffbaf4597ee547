import { join } from "node:path";
import { toProjectPath } from "../../files/paths.js";
import type { Finding } from "../../model/finding.js";
import { inert } from "../../util/text.js";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

/** A project's file as GitHub names it: from the checkout, when there is one. */
export function checkoutPath(file: string, root: string | undefined): string {
  const checkout = process.env.GITHUB_WORKSPACE;
  return root && checkout ? toProjectPath(checkout, join(root, file)) : file;
}

/** A finding as one GitHub Actions workflow command. `root` is the folder that its file is relative to. */
export function annotation(
  { severity, rule, file, line, tool, message, fix }: Finding,
  root: string | undefined,
): string {
  const path = file && checkoutPath(file, root);
  const properties = Object.entries({ file: path, line, title: rule })
    .filter(([, value]) => value !== undefined)
    .map(
      ([key, value]) =>
        `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
    );
  // GitHub keeps ten annotations of a kind. The rest are only in the log, which drops the properties.
  const place = path && (line === undefined ? path : `${path}:${line}`);
  const said = [place, tool, `${message} (${rule})`].filter(Boolean).join(": ");
  const text = inert(said) + (fix && `\nFix: ${inert(fix)}`);
  return `::${COMMANDS[severity]} ${properties.join(",")}::${text.replace(/[%\n]/g, encodeURIComponent)}`;
}
