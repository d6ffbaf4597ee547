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
import { completed, failureOf, readBody, retryAfter } from "./http-reply.js";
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
  /** Response headers for the result, which is then `{ status, ...those, body }`. */
  resultHeaders?: readonly string[];
  /** Only for a request that changes nothing. */
  retries?: number;
  env: Env;
  /** The call's signal, which also carries the tool's `timeoutMs`. */
  signal: AbortSignal;
}

export interface Reply {
  status: number;
  body: unknown;
  headers: Headers;
  /** Where the reply came from, after any redirects. */
  url: URL;
}

/** Takes the place of a request's own query, and perhaps of its path. */
export interface Link {
  path?: string | undefined;
  search: string;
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

export async function send(asked: HttpRequest, link?: Link): Promise<Reply> {
  const { signal, retries = 0 } = asked;
  const credentials = credentialsFor(asked.auth, asked.env);
  const outgoing = prepare(asked, credentials, link);
  const isRead = retries > 0;
  for (let attempt = 0; ; attempt++) {
    let wait = 250 * 2 ** attempt;
    const hops: Response[] = [];
    // Once a write has succeeded, no later failure may invite a repeat.
    const ifDone = (problem: string): Reply | undefined => {
      const done = hops.find(({ ok, status }) => ok || status === 303);
      if (isRead || !done) {
        return undefined;
      }
      const body = completed(done, problem, credentials);
      return {
        status: done.status,
        body,
        headers: done.headers,
        url: outgoing.url,
      };
    };
    try {
      const [response, url] = await follow(outgoing, credentials, signal, hops);
      const { ok, status, headers } = response;
      if (ok) {
        const body = await readBody(response, asked, credentials);
        return { status, body, headers, url };
      }
      wait = retryAfter(response) ?? wait;
      const goesOn =
        attempt < retries &&
        WORTH_RETRYING.includes(status) &&
        wait <= MAX_WAIT_MS;
      if (!goesOn) {
        const isAway = url.origin !== outgoing.url.origin;
        const failure = await failureOf(response, credentials, isRead, isAway);
        const done = ifDone(`status ${status}`);
        if (done) {
          return done;
        }
        throw failure;
      }
      await response.body?.cancel();
    } catch (error) {
      signal.throwIfAborted();
      // `fetch` reports a lost connection as a `TypeError`.
      if (!(error instanceof TypeError)) {
        throw error;
      }
      const done = ifDone("the connection failed");
      if (done) {
        return done;
      }
      if (attempt >= retries) {
        throw unreachable(error, outgoing.url, isRead);
      }
    }
    await sleep(wait, signal);
  }
}

/** A request's URL, with only the query that its base URL has. */
export function urlOf({ baseUrl, path, params }: HttpRequest): URL {
  if (!/^https?:\/\/[^/@]+(\/|$)/i.test(baseUrl)) {
    const message =
      "The base URL must start with http:// or https:// and hold no password. Nothing was sent. Tell the user.";
    throw refusal("invalid_env", message);
  }
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/+$/, "") + encodePath(path, params);
  return url;
}

/** The pairs of a query that pass a test, each spelled as it was. */
export function pairsOf(
  search: string,
  keeps: (name: string, value: string) => boolean,
): string[] {
  return search
    .replace(/^\?/, "")
    .split("&")
    .filter((pair) => {
      let isKept = false;
      new URLSearchParams(pair).forEach((value, name) => {
        isKept = keeps(name, value);
      });
      return isKept;
    });
}

function withKeys(search: string, { query }: Credentials): string {
  const keys = Object.keys(query);
  const own = pairsOf(search, (name) => !keys.includes(name));
  return [...own, ...encodePairs(query)].join("&");
}

function prepare(
  asked: HttpRequest,
  credentials: Credentials,
  link: Link | undefined,
): Outgoing {
  const { method } = asked;
  const url = urlOf(asked);
  const linked = new URLSearchParams(link?.search);
  const pairs = [
    ...pairsOf(url.search, (name) => !linked.has(name)),
    ...(link ? [link.search] : encodePairs(asked.query)),
  ];
  url.pathname = link?.path ?? url.pathname;
  url.search = withKeys(pairs.join("&"), credentials);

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

/**
 * Follows redirects by hand: `fetch` would take an API key to any host. Each
 * response is added to `hops`, which outlives a lost connection.
 */
async function follow(
  first: Outgoing,
  credentials: Credentials,
  signal: AbortSignal,
  hops: Response[],
): Promise<[Response, URL]> {
  let { url, method, body } = first;
  const own = new Headers(first.headers);
  let headers = own;
  for (;;) {
    const init = { method, headers, body, signal, redirect: "manual" } as const;
    const response = await fetch(url.href, init);
    hops.push(response);
    const { status } = response;
    const location = response.headers.get("location");
    const isRedirect = [301, 302, 303, 307, 308].includes(status);
    const next = isRedirect && location && resolve(location, url);
    if (!next || hops.length > MAX_REDIRECTS) {
      return [response, url];
    }

    if (status === 303 && method !== "HEAD") {
      [method, body] = ["GET", null];
      own.delete("Content-Type");
    }
    const staysHome = next.origin === first.url.origin;
    const isOther = (name: string, value: string): boolean =>
      credentials.query[name] !== value;
    headers = staysHome ? own : new Headers();
    next.search = staysHome
      ? withKeys(next.search, credentials)
      : pairsOf(next.search, isOther).join("&");
    // A write is repeated only where the server says so, and never elsewhere.
    const isFetch = method === "GET" || method === "HEAD";
    const isSafe = staysHome
      ? isFetch || status >= 307
      : isFetch && credentials.redact(next.href, 4) === next.href;
    if (!isSafe) {
      return [response, url];
    }
    await response.body?.cancel();
    url = next;
  }
}

/** The URL that a server's link names, if it can be fetched. */
export function resolve(link: string, base: URL): URL | undefined {
  try {
    const url = new URL(link, base);
    const hasLogin = url.username || url.password;
    return /^https?:$/.test(url.protocol) && !hasLogin ? url : undefined;
  } catch (error) {
    if (error instanceof TypeError) {
      return undefined;
    }
    throw error;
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
