import { clip } from "./cap.js";
import { MAY_HAVE_RUN, refusal, type ToolError } from "./errors.js";
import type { Credentials } from "./http-auth.js";
import type { Fields } from "./http-json.js";
import { isObject, tryParse } from "./repair.js";

const MAX_BYTES = 32 * 2 ** 20;
const MAX_DETAIL = 1000;
const WEB_PAGE = /^\s*<(!doctype html|html)/i;
const ABOUT_CONTENT = [
  "content-type",
  "content-length",
  "last-modified",
  "etag",
];
// In data, a very short secret is more likely a coincidence than an echo.
export const SHORTEST_IN_DATA = 8;

interface Asked {
  method: string;
  headers?: Fields;
  resultHeaders?: readonly string[];
}

/** A successful response's JSON or text, with the headers that belong to the result. */
export async function readBody(
  response: Response,
  asked: Asked,
  credentials: Credentials,
): Promise<unknown> {
  const { status } = response;
  const body = await contentOf(response, asked, credentials);
  const [isNotOk, hasError] = signsOfFailure(body);
  const { id, message: reason } = isObject(body) ? body : ({} as Fields);
  // A record with an id tells of its own failure, not of the request's.
  if (isNotOk && (hasError || reason) && id === undefined) {
    const message = `The API answered ${status}, but its reply reports an error.${quoted(body)}`;
    throw refusal("api_error", message);
  }
  if (typeof body === "string" && WEB_PAGE.test(body) && wantsJson(asked)) {
    const notice =
      "The reply is a web page, and JSON was asked for. It may not be the API's, and does not show whether the request worked.";
    return { status, notice, body };
  }
  const isHead = asked.method === "HEAD";
  const isEmpty = body === undefined;
  const usual = isHead ? ABOUT_CONTENT : isEmpty ? ["location"] : [];
  const names = [...usual, ...(asked.resultHeaders ?? [])];
  const told = shown(response, names, credentials);
  // Only the status says that work was accepted, and is not done yet.
  const isBare = Object.keys(told).length === 0 && !isHead && status !== 202;
  return isBare ? body : { status, ...told, ...(!isEmpty && { body }) };
}

/** The result of a write that succeeded, when its own cannot be read. */
export function completed(
  response: Response,
  problem: string,
  credentials: Credentials,
): unknown {
  const { status } = response;
  const notice = `The action ${status === 202 ? "was accepted" : "completed"}; do not repeat it. Its result could not be read (${problem}).`;
  return { status, ...shown(response, ["location"], credentials), notice };
}

function shown(
  { headers }: Response,
  names: readonly string[],
  credentials: Credentials,
): Fields {
  return Object.fromEntries(
    names
      .filter((name) => headers.has(name))
      .map((name) => [
        name.toLowerCase(),
        credentials.redact(headers.get(name) ?? "", SHORTEST_IN_DATA),
      ]),
  );
}

async function contentOf(
  response: Response,
  asked: Asked,
  credentials: Credentials,
): Promise<unknown> {
  const type = response.headers.get("content-type") ?? "";
  const raw = await readText(response);
  if (raw === "") {
    return undefined;
  }
  if (
    raw === undefined ||
    raw.includes("\0") ||
    /^(image|audio|video)\//.test(type)
  ) {
    return `The request succeeded (${response.status}), but its result is binary or too large to show. Do not repeat it.`;
  }
  const text = credentials.redact(raw, SHORTEST_IN_DATA);
  // Servers mislabel JSON, so an object or a list counts where JSON was asked for.
  const isJson =
    /[/+]json\b/i.test(type) || (wantsJson(asked) && /^\s*[[{]/.test(text));
  const parsed = isJson ? tryParse(() => parseExactly(text)) : undefined;
  return parsed === undefined ? text : parsed;
}

function wantsJson({ headers }: Asked): boolean {
  const { Accept = "json" } = headers ?? {};
  return /json/i.test(String(Accept));
}

/** The two ways in which a reply says that it failed. */
export function signsOfFailure(body: unknown): [boolean, boolean] {
  const fields = isObject(body) ? body : {};
  const hasError = Object.entries(fields).some(
    ([key, value]) => /^errors?(_?message)?$/i.test(key) && !isBlank(value),
  );
  const { ok, success } = fields;
  return [(ok ?? success) === false, hasError];
}

/** Whether a value holds nothing but nulls, zeros, `false` and empty text. */
export function isBlank(value: unknown): boolean {
  return typeof value === "object" && value
    ? Object.values(value).every(isBlank)
    : !value;
}

/** The start of what the API said, to end a message with. */
export function quoted(body: unknown): string {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return text ? `\nIt said: ${clip(text, MAX_DETAIL)}` : "";
}

/** An id too long for a JavaScript number becomes text, and keeps its digits. */
function parseExactly(json: string): unknown {
  const value: unknown = JSON.parse(json);
  if (!/\d{16}/.test(json)) {
    return value;
  }
  return JSON.parse(
    json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[-\d][\d.eE+-]*/g, (token) =>
      /^-?[\d.]+$/.test(token) &&
      Math.abs(Number(token)) > Number.MAX_SAFE_INTEGER
        ? `"${token}"`
        : token,
    ),
  );
}

/** Nothing, if the body is too large to hold. */
async function readText(response: Response): Promise<string | undefined> {
  const reader = response.body?.getReader();
  const type = response.headers.get("content-type") ?? "";
  const [, charset] = /charset\s*=\s*["']?([\w.:-]+)/i.exec(type) ?? [];
  const decoder = decoderFor(charset);
  let text = "";
  let size = 0;
  for (
    let chunk = await reader?.read();
    chunk?.value;
    chunk = await reader?.read()
  ) {
    size += chunk.value.length;
    if (size > MAX_BYTES) {
      await reader?.cancel();
      return undefined;
    }
    text += decoder.decode(chunk.value, { stream: true });
  }
  return text + decoder.decode();
}

function decoderFor(charset: string | undefined) {
  try {
    return new TextDecoder(charset);
  } catch (error) {
    // A label that is unknown, or that this build of the platform lacks.
    if (error instanceof RangeError) {
      return new TextDecoder();
    }
    throw error;
  }
}

/** How long the server asks us to wait, in milliseconds, if it says. */
export function retryAfter(response: Response): number | undefined {
  const stated = waitOf(response.headers.get("retry-after") ?? "");
  const resets = spentQuotas(response).flatMap((reset) => waitOf(reset) ?? []);
  return stated ?? (resets.length > 0 ? Math.max(...resets) : undefined);
}

/** When each quota that is used up resets, as the response words it. */
function spentQuotas({ headers, status }: Response): string[] {
  const resets: string[] = [];
  headers.forEach((value, name) => {
    if (name === "ratelimit" && /\b(r|remaining)=0\b/.test(value)) {
      resets.push(/\b(?:t|reset)=(\d+)/.exec(value)?.[1] ?? "");
    } else if (/rate-?limit.*remaining/.test(name) && Number(value) === 0) {
      resets.push(headers.get(name.replace("remaining", "reset")) ?? "");
    } else if (/rate-?limit.*reset/.test(name) && status === 429) {
      const isCounted = headers.has(name.replace("reset", "remaining"));
      resets.push(isCounted ? "" : value);
    }
  });
  return resets;
}

/** Reads seconds to wait, a Unix time in seconds or milliseconds, or a date. */
function waitOf(value: string): number | undefined {
  const number = /^[\d.]+$/.test(value) ? Number(value) : NaN;
  const date = /\d:\d/.test(value) ? Date.parse(value) : NaN;
  const time = number > 1e12 ? number : number * 1000 || date;
  const wait = number < 1e9 ? number * 1000 : time - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** A failed response, as a message that the model can act on. */
export async function failureOf(
  response: Response,
  credentials: Credentials,
  isRead: boolean,
  isAway: boolean,
): Promise<ToolError> {
  const { status } = response;
  const body = (await readText(response).catch(ignoreBrokenBody)) ?? "";
  const detail = WEB_PAGE.test(body)
    ? ""
    : quoted(credentials.redact(body.trim(), 4));
  const advice =
    isAway && status === 401
      ? "It redirected to another origin, which is sent no credentials. Ask the user to check the base URL."
      : adviceFor(response, body, isRead, credentials.names.join(" and "));
  const message = `The API answered ${status}. ${advice}${detail}`;
  return refusal(`http_${status}`, message);
}

function adviceFor(
  response: Response,
  body: string,
  isRead: boolean,
  variables: string,
): string {
  const { status } = response;
  const wait = retryAfter(response);
  const when =
    wait === undefined ? "later" : `in ${Math.ceil(wait / 1000)} seconds`;
  const isLimited =
    wait !== undefined ||
    spentQuotas(response).length > 0 ||
    /rate.?limit/i.test(body);
  if (status === 429 || (status === 403 && isLimited)) {
    return `Too many requests. Try again ${when}.`;
  }
  if (status === 401) {
    return variables
      ? `It refused the credentials. Ask the user to check ${variables}; a retry will not help.`
      : "It needs credentials, and none were sent. Tell the user; a retry will not help.";
  }
  if (status === 403) {
    return "This is not permitted. Tell the user; a retry will not help.";
  }
  if (status === 404 || status === 410) {
    return "Nothing was found. Check the ids, or look them up with a list or search tool.";
  }
  if (status === 409 || status === 412) {
    return "That conflicts with the current state. Read it again, then decide.";
  }
  if (status >= 500 || status === 408) {
    return `The server failed. ${isRead ? `Try again ${when}.` : MAY_HAVE_RUN}`;
  }
  if (status >= 400) {
    return "It refused the request. Correct the arguments and call again.";
  }
  if (status === 304) {
    return "Nothing has changed.";
  }
  return `It redirects to a place that is not safe to follow. ${isRead ? "Tell the user." : MAY_HAVE_RUN}`;
}

/** `fetch` reports a body that broke off as a `TypeError`. The status still stands. */
function ignoreBrokenBody(error: unknown): undefined {
  if (error instanceof TypeError) {
    return undefined;
  }
  throw error;
}
