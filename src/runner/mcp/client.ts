import {
  Client,
  UnsupportedProtocolVersionError,
} from "@modelcontextprotocol/client";
import * as z from "zod";
import { ownVersion } from "../../util/assets.js";
import {
  MAX_TIMEOUT_MS,
  unlessCancelled,
  within,
} from "../../util/deadline.js";
import { invalid, messageOf, UserError } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import { ServerProcess } from "./server-process.js";

export interface ClientOptions {
  cwd: string;
  /** For all of it: starting, the handshake and every page. */
  timeoutMs: number;
  signal: AbortSignal;
}

export interface ServerAnswer {
  serverName: string | undefined;
  /** Those of every page, unchecked. */
  entries: unknown[];
  /** The first line that it printed which was no protocol message. */
  stray: string | undefined;
}

/** Our own verdict on an answer, so not to be quoted as the server's words. */
class BadAnswer extends Error {}

/** Starts a stdio server, lists its tools and stops it. No tool is called. */
export async function requestToolList(
  command: readonly string[],
  { cwd, timeoutMs, signal }: ClientOptions,
): Promise<ServerAnswer> {
  const server = new ServerProcess(command, cwd);
  const client = { current: newClient("legacy") };
  const failure = (code: string, what: string, hint: string): UserError =>
    invalid(
      code,
      `The server ${what}.`,
      [...evidence(server), hint].join("\n"),
    );
  const died = server.failed.then((how) => {
    throw failure("server_failed", how, CHECK_COMMAND);
  });
  const listed = list(server, client).catch((error: unknown) => {
    if (error instanceof UserError) throw error;
    const why =
      error instanceof BadAnswer
        ? error.message
        : quote(messageOf(error).replace(/\s+/g, " "));
    const what = `did not list its tools: ${why}`;
    throw failure(
      "server_failed",
      what,
      "Check that it is an MCP server that offers tools.",
    );
  });
  try {
    return await within(
      timeoutMs,
      unlessCancelled(signal, Promise.race([listed, died])),
      () => {
        throw failure(
          "server_timeout",
          `did not list its tools within ${timeoutMs} ms`,
          "Check that it speaks MCP on stdio. If it is only slow, raise --timeout.",
        );
      },
    );
  } finally {
    await client.current.close();
    await server.stop();
  }
}

const CHECK_COMMAND =
  "After --, give the command of an MCP stdio server, each word by itself. For a saved list, use --file.";

function newClient(mode: "legacy" | "auto"): Client {
  return new Client(
    { name: "create-agent-tool", version: ownVersion() },
    { versionNegotiation: { mode } },
  );
}

// The SDK's own schema would refuse a faulty tool, which we want to report.
const PAGE = z.looseObject({});
// The caller keeps the time.
const PATIENT = { timeout: MAX_TIMEOUT_MS };

async function list(
  server: ServerProcess,
  client: { current: Client },
): Promise<ServerAnswer> {
  // The older handshake goes first, since some servers exit on any other opening.
  await client.current.connect(server, PATIENT).catch((error: unknown) => {
    if (!(error instanceof UnsupportedProtocolVersionError)) throw error;
    client.current = newClient("auto");
    return client.current.connect(server, PATIENT);
  });

  const entries: unknown[] = [];
  const cursors = new Set<unknown>();
  let cursor: unknown;
  let first: string | undefined;
  do {
    cursors.add(cursor);
    const params = cursor === undefined ? {} : { cursor };
    const page = await client.current.request(
      { method: "tools/list", params },
      PAGE,
      PATIENT,
    );
    if (!Array.isArray(page.tools))
      throw new BadAnswer("its answer has no tools array");
    // An empty cursor is a cursor. A server that meant "no more" by it starts again.
    if (cursor === "" && JSON.stringify(page.tools) === first) break;
    first ??= JSON.stringify(page.tools);
    for (const entry of page.tools) entries.push(entry);
    cursor = page.nextCursor ?? undefined;
    if (cursor !== undefined && cursors.has(cursor))
      throw new BadAnswer("its pages go round in a circle");
  } while (cursor !== undefined);

  return {
    serverName: client.current.getServerVersion()?.name,
    entries,
    stray: server.stray[0],
  };
}

const LOG_LINES = 12;

function evidence({ rubbish, log }: ServerProcess): string[] {
  const lines = log.split(/\r?\n/).filter((line) => line.trim());
  return [
    ...(rubbish
      ? [`It printed ${quote(rubbish)}, which is no MCP message.`]
      : []),
    ...(lines.length > 0 ? ["Its standard error ended with:"] : []),
    ...lines.slice(-LOG_LINES).map((line) => `| ${line}`),
  ];
}
