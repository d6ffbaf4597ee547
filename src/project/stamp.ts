import { invalid } from "../util/errors.js";

/** Goes up with each release that changes what a file in `references/` does. */
export const RUNTIME_REVISION = 3;

export interface Stamp {
  /** The file in `references/` that this is a copy of. */
  runtimeModule: string;
  revision: number;
  fingerprint: string;
}

const STAMP = /create-agent-tool runtime: (\S+) revision (\d+) ([\da-f]{16})/;

/** The comment that marks a file as ours, and lets edited be told from older. */
export function writeStamp({
  runtimeModule,
  revision,
  fingerprint,
}: Stamp): string {
  return `// create-agent-tool runtime: ${runtimeModule} revision ${revision} ${fingerprint}`;
}

export function readStamp(text: string): Stamp | undefined {
  const [, runtimeModule, revision, fingerprint] = STAMP.exec(text) ?? [];
  return runtimeModule && fingerprint
    ? { runtimeModule, revision: Number(revision), fingerprint }
    : undefined;
}

export function isRuntimeFile(text: string): boolean {
  return STAMP.test(text);
}

/** A newer runtime can be neither judged nor added to. */
export function assertKnownRevision(
  path: string,
  stamp: Stamp | undefined,
): void {
  if (!stamp || stamp.revision <= RUNTIME_REVISION) return;
  throw invalid(
    "newer_runtime",
    `${path} has revision ${stamp.revision}; this release knows revision ${RUNTIME_REVISION}.`,
    "Upgrade create-agent-tool.",
  );
}
