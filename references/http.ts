import { race } from "./deadline.js";
import { MAY_HAVE_RUN, refusal, type ToolError } from "./errors.js";
import { type Auth, type Credentials, credentialsFor } from "./http-auth.js";
import {
  encodeBody,
  encodeHeaders,
  encodePairs,
  encodePath,
  type Fields,
  type Payload,
} from "./http-encode.js";
import { failureOf, readBody, retryAfter } from "./http-reply.js";
import type { Env } from "./types.js";

export { styled, styledForm } from "./http-encode.js";
export { exact } from "./http-json.js";

export interface HttpRequest extends Payload {
  method: string;
  baseUrl: string;
  /** With `{placeholders}` for `params`. */
  path: string;
  params?: Fields;
  query?: Fields;
  headers?: Fields;
  cookies?: Fields;
  auth?: Auth;
  /** Only for a request that changes nothing. */
  retries?: number;
  env: Env;
  /** The call's signal, which also carries the tool's `timeoutMs`. */
  signal: AbortSignal;
}

export interface Reply {
  body: unknown;
  headers: Headers;
}

interface Outgoing {
  url: URL;
  method: string;
  headers: Headers;
  body: string | null;
}

const WORTH_RETRYING = [408, 429, 500, 502, 503, 504];
const MAX_WAIT_MS = 10_000;
const MAX_REDIRECTS = 5;

/** Calls an HTTP API and returns what it sent. A failure is a `ToolError`. */
export async function request(asked: HttpRequest): Promise<unknown> {
  return (await send(asked)).body;
}

export async function send(asked: HttpRequest): Promise<Reply> {
  const { method, signal, retries = 0 } = asked;
  const credentials = credentialsFor(asked.auth, asked.env);
  const outgoing = prepare(asked, credentials);
  const isRead = retries > 0;
  for (let attempt = 0; ; attempt++) {
    let wait = 250 * 2 ** attempt;
    try {
      const response = await follow(outgoing, credentials, signal);
      const { ok, status, headers } = response;
      if (ok) {
        return { headers, body: await readBody(response, method, credentials) };
      }
      wait = retryAfter(response) ?? wait;
      const goesOn =
        attempt < retries &&
        WORTH_RETRYING.includes(status) &&
        wait <= MAX_WAIT_MS;
      if (!goesOn) {
        throw await failureOf(response, isRead, credentials);
      }
      await response.body?.cancel();
    } catch (error) {
      signal.throwIfAborted();
      // `fetch` reports a lost connection as a `TypeError`.
      if (!(error instanceof TypeError)) {
        throw error;
      }
      if (attempt >= retries) {
        throw unreachable(error, outgoing.url, isRead);
      }
    }
    await sleep(wait, signal);
  }
}

function prepare(asked: HttpRequest, credentials: Credentials): Outgoing {
  const { method } = asked;
  if (!/^https?:\/\/[^/@]+(\/|$)/i.test(asked.baseUrl)) {
    const message =
      "The base URL must start with http:// or https:// and hold no password. Nothing was sent. Tell the user.";
    throw refusal("invalid_env", message);
  }
  const url = new URL(asked.baseUrl);
  url.pathname =
    url.pathname.replace(/\/+$/, "") + encodePath(asked.path, asked.params);
  const isOwn = (pair: string): boolean =>
    !Object.keys(credentials.query).some((name) =>
      pair.startsWith(`${encodeURIComponent(name)}=`),
    );
  url.search = [
    url.search.slice(1),
    ...encodePairs(asked.query).filter(isOwn),
    ...encodePairs(credentials.query),
  ]
    .filter(Boolean)
    .join("&");

  const { body, type } = encodeBody(asked, credentials.body);
  const cookies = [
    ...encodePairs(asked.cookies),
    ...Object.entries(credentials.cookie).map((pair) => pair.join("=")),
  ];
  const headers = encodeHeaders({
    Accept: "application/json, */*;q=0.8",
    "Content-Type": type,
    Cookie: cookies.join("; ") || undefined,
    ...asked.headers,
    ...credentials.header,
  });
  if (body === null) {
    headers.delete("Content-Type");
  }
  return { url, method, headers, body };
}

/** Follows redirects by hand: `fetch` would take an API key to any host. */
async function follow(
  first: Outgoing,
  credentials: Credentials,
  signal: AbortSignal,
): Promise<Response> {
  let { url, method, headers, body } = first;
  for (let hop = 0; ; hop++) {
    const init = { method, headers, body, signal, redirect: "manual" } as const;
    const response = await fetch(url.href, init);
    const { status } = response;
    const location = response.headers.get("location");
    const isRedirect = [301, 302, 303, 307, 308].includes(status);
    if (!isRedirect || !location || hop === MAX_REDIRECTS) {
      return response;
    }

    const next = new URL(location, url);
    const staysHome = next.origin === first.url.origin;
    if (status === 303 && method !== "HEAD") {
      [method, body] = ["GET", null];
    }
    // A write is repeated only where the server says so, and never elsewhere.
    const isFetch = method === "GET" || method === "HEAD";
    if (
      !/^https?:$/.test(next.protocol) ||
      !(isFetch || (staysHome && status >= 307))
    ) {
      return response;
    }
    if (!staysHome) {
      headers = new Headers();
      for (const name of Object.keys(credentials.query)) {
        if (next.searchParams.has(name)) {
          next.searchParams.delete(name);
        }
      }
      if (credentials.redact(next.href, 8) !== next.href) {
        return response;
      }
    }
    await response.body?.cancel();
    url = next;
  }
}

/** Only the code is passed on: the platform's message may quote the whole URL. */
function unreachable(error: unknown, url: URL, isRead: boolean): ToolError {
  const code = (error as { cause?: { code?: string } }).cause?.code;
  const neverLeft = code === "ECONNREFUSED" || code === "ENOTFOUND";
  const message = `The connection to ${url.host} failed${code ? ` (${code})` : ""}. ${isRead || neverLeft ? "Try again later, or tell the user." : MAY_HAVE_RUN}`;
  return refusal("network_error", message);
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const wait = () => new Promise<void>((end) => (timer = setTimeout(end, ms)));
  return race(wait, signal).finally(() => clearTimeout(timer));
}
