import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { getHttpOperationsFromSpec } from "@stoplight/prism-http";
import { createServer } from "@stoplight/prism-http-server";
import { JSONSchemaFaker, type Schema } from "json-schema-faker";
import type { ToolEntry } from "../../src/model/summary.js";

interface Tool {
  env: readonly string[];
  inputJsonSchema: Schema;
  inputSchema: { safeParse(input: unknown): { success: boolean } };
  run(input: unknown, options: object): Promise<{ message?: string }>;
}

interface Config {
  imports: Record<string, { tools: Record<string, { operation: string }> }>;
}

export interface Call {
  tool: string;
  input: unknown;
  /** Why Prism refused the request, or why none was sent. Empty if it was accepted. */
  problems: string[];
}

/** The share of optional fields that each of a tool's calls fills. */
const OPTIONAL_SHARES = [0, 0.5, 1];
const ATTEMPTS = 20;

/** Calls each imported tool of a project, against Prism's mock of the description. */
export async function callTools(
  description: string,
  root: string,
  entries: ToolEntry[],
): Promise<Call[]> {
  const all = await getHttpOperationsFromSpec(description);
  const served: typeof all = [];
  const mock = await startMock(served);
  const { imports } = JSON.parse(
    readFileSync(join(root, "agent-tools.json"), "utf8"),
  ) as Config;
  const known = new Map(
    Object.values(imports).flatMap(({ tools }) => Object.entries(tools)),
  );
  const calls: Call[] = [];
  try {
    for (const { name, file, identifier } of entries) {
      const loaded = (await import(
        pathToFileURL(join(root, file)).href
      )) as Record<string, Tool>;
      const tool = loaded[identifier] as Tool;
      // Only the tool's own operation is served, so that no other can accept its request.
      const own = all
        .filter(({ iid, method, path }) =>
          [iid, `${method.toUpperCase()} ${path}`].includes(
            known.get(name)?.operation,
          ),
        )
        .map((each) => ({ ...each, path: each.path.replace(/#.*/, "") }));
      served.splice(0, Infinity, ...own);
      for (const share of OPTIONAL_SHARES) {
        const input = inputFor(tool, share);
        const problems = await problemsOf(tool, input, mock.origin);
        calls.push({ tool: name, input, problems });
      }
    }
  } finally {
    await mock.close();
  }
  return calls;
}

async function startMock(
  operations: Parameters<typeof createServer>[0],
): Promise<{ origin: string; close(): Promise<void> }> {
  const logger: object = new Proxy({}, { get: () => () => logger });
  const server = createServer(operations, {
    cors: false,
    components: { logger: logger as never },
    config: {
      checkSecurity: true,
      validateRequest: true,
      validateResponse: false,
      errors: false,
      isProxy: false,
      upstreamProxy: undefined,
      mock: { dynamic: false },
    },
  });
  return { origin: await server.listen(0, "127.0.0.1"), close: server.close };
}

/** A seeded input from the advertised schema. That leaves out refinements, so it may take several draws. */
function inputFor(tool: Tool, optionalsProbability: number): unknown {
  let seed = 1;
  JSONSchemaFaker.option({
    random: () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647,
    optionalsProbability,
    alwaysFakeOptionals: optionalsProbability === 1,
    fillProperties: false,
    failOnInvalidFormat: false,
    minLength: 1,
    maxItems: 2,
  });
  let input: Record<string, unknown> = {};
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      input = JSONSchemaFaker.generate(
        structuredClone(tool.inputJsonSchema),
      ) as typeof input;
    } catch {
      // It fails on some draws from nested unions.
      continue;
    }
    // Only a reply can give a paged tool its cursor.
    const { cursor, ...rest } = input;
    if (cursor !== undefined && tool.inputSchema.safeParse(rest).success)
      return rest;
    if (tool.inputSchema.safeParse(input).success) break;
  }
  return input;
}

/** Prism's verdict on the first request of a call. No other is sent, and none to another origin. */
async function problemsOf(
  tool: Tool,
  input: unknown,
  origin: string,
): Promise<string[]> {
  const env = Object.fromEntries(
    tool.env.map((each) => [
      each.replace("?", ""),
      each.includes("_BASE_URL") ? origin : randomUUID(),
    ]),
  );
  const real = globalThis.fetch;
  let problems: string[] | undefined;
  globalThis.fetch = async (url, init) => {
    if (new URL(url as string).origin !== origin)
      throw new Error("The request is not for the mock.");
    problems ??= await refusalsIn(
      await real(url, { ...init, redirect: "manual" }),
    );
    return Response.json({});
  };
  try {
    const { message } = await tool.run(input, { env, approve: () => true });
    return problems ?? [`Nothing was sent: ${message}`];
  } finally {
    globalThis.fetch = real;
  }
}

/** Prism answers with the description's own error where it has one, so the status does not tell. */
async function refusalsIn(response: Response): Promise<string[]> {
  const text = await response.text();
  const header = response.headers.get("sl-violations") ?? "[]";
  if (text.includes("stoplight.io/prism/errors")) return [text];
  if (!header.startsWith("[")) return [header];
  const violations = JSON.parse(header) as {
    severity: string;
    location: string[];
    message: string;
  }[];
  const errors = violations
    .filter(({ severity }) => severity === "Error")
    .map(({ location, message }) => `${location.join(".")}: ${message}`);
  return errors.length === 0 && response.status >= 400
    ? [`Status ${response.status}: ${text}`]
    : errors;
}
