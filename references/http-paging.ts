import { preview } from "./cap.js";
import { refusal, type ToolError } from "./errors.js";
import {
  type HttpRequest,
  type Link,
  pairsOf,
  type Reply,
  resolve,
  send,
  urlOf,
} from "./http.js";
import { credentialsFor, REDACTED } from "./http-auth.js";
import { encodePath } from "./http-encode.js";
import {
  isBlank,
  quoted,
  SHORTEST_IN_DATA,
  signsOfFailure,
} from "./http-reply.js";
import {
  type CursorPage,
  cursorPage,
  joined,
  type OffsetPage,
} from "./paging.js";
import { isObject } from "./repair.js";

/** How an API pages. A list of keys is a path into the response. */
export interface Pages {
  /** The query parameter that says where the page starts. */
  param?: string;
  sizeParam?: string;
  /** Left out when the response is the list. */
  items?: string[];
  total?: string[];
  hasMore?: string[];
  /** The next page's cursor, URL, number or offset. */
  next?: string[];
  /** Left out when the description does not show it. */
  firstPage?: number;
}

interface CursorInput {
  cursor?: string | undefined;
  limit: number;
}

interface Fetched extends Reply {
  items: unknown[];
  next: unknown;
  // What the API itself says, if anything.
  hasMore: boolean | undefined;
  total: number | undefined;
  notice: string | undefined;
}

const UNKNOWN_END =
  "The API does not say whether more follow. The list ends at an empty page.";
const NO_WAY_ON =
  "The list is incomplete: the API has more, but gave no way to them that can be followed.";

export async function byOffset(
  { offset, limit }: { offset: number; limit: number },
  pages: Pages,
  asked: HttpRequest,
): Promise<OffsetPage> {
  const got = await fetchPage(asked, pages, offset, limit);
  const { items, total = null } = got;
  const end = offset + items.length;
  const more = moreAfter(got, end);
  const next_offset = more.has_more ? end : null;
  return { items, total, count: items.length, offset, ...more, next_offset };
}

/**
 * The cursor holds the page's number, its size (with another, the numbers would
 * shift), a mark of the rows before it, and their count. With no `firstPage`,
 * the first request names no page, and the mark tells whether page 1 is new.
 */
export async function byPageNumber(
  { cursor, limit }: CursorInput,
  pages: Pages,
  asked: HttpRequest,
): Promise<CursorPage> {
  const start = cursor ?? `${pages.firstPage ?? 0}x${limit}`;
  const [, digits, size, seen, before = 0] =
    /^(\d{1,9})x([1-9]\d?|100)(?:-(\w+))?(?:-(\d+))?$/.exec(start) ?? [];
  if (!digits) {
    throw badCursor(start);
  }
  const isBlind = pages.firstPage === undefined;
  let number = Number(digits);
  const page = (): Promise<Fetched> =>
    fetchPage(
      asked,
      pages,
      isBlind && !number ? undefined : number,
      Number(size),
    );
  let got = await page();
  if (isBlind && number === 1 && seen === markOf(got.items)) {
    number++;
    got = await page();
  }
  const mark = markOf(got.items);
  const end = Number(before) + got.items.length;
  const more = moreAfter(got, end);
  // Past the end, some servers send the last page again.
  if (more.notice?.startsWith(UNKNOWN_END) && mark === seen) {
    const notice = "The API sent the previous page again, and nothing new.";
    return { ...cursorPage([]), notice };
  }
  const next = `${number + 1}x${size}-${mark}-${end}`;
  return { ...cursorPage(got.items, more.has_more ? next : null), ...more };
}

/** A page's length proves nothing, since a server may cap it. Only an empty one ends the list. */
function moreAfter(
  { items, next, hasMore, total, notice }: Fetched,
  end?: number,
): { has_more: boolean; notice?: string } {
  // A total below the rows already seen counts something else.
  const isCounted =
    total !== undefined && end !== undefined && (end <= total || !items.length);
  const said =
    hasMore ??
    (next === undefined ? undefined : !isBlank(next)) ??
    (isCounted ? end < total : undefined);
  return said === undefined && items.length > 0
    ? { has_more: true, notice: joined(UNKNOWN_END, notice) }
    : { has_more: said ?? false, ...(notice && { notice }) };
}

/** By id where rows have one, since their other fields may change between calls. */
function markOf(items: unknown[]): string {
  const text = JSON.stringify(items.map((item) => at(item, ["id"]) ?? item));
  let hash = 0;
  for (let index = 0; index < text.length; index++) {
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) >>> 0;
  }
  return hash.toString(36);
}

export async function byCursor(
  { cursor, limit }: CursorInput,
  pages: Pages,
  asked: HttpRequest,
): Promise<CursorPage> {
  const got = await fetchPage(asked, pages, cursor, limit);
  const next = textOf(got.next);
  // A field that the description calls text may hold the next page's whole URL.
  const inUrl =
    /^(https?:|\/.*\?)/.test(next) &&
    resolve(next, got.url)?.searchParams.get(pages.param ?? "");
  return pageBefore(got, inUrl || next);
}

/** For an API whose cursor is the id of the last item seen. */
export async function byLastId(
  { cursor, limit }: CursorInput,
  pages: Pages,
  asked: HttpRequest,
): Promise<CursorPage> {
  const got = await fetchPage(asked, pages, cursor, limit);
  const { has_more: hasMore, notice } = moreAfter(got);
  const id = at(got.items[got.items.length - 1], ["id"]);
  return pageBefore({ ...got, hasMore, notice }, textOf(id));
}

/** The cursor is the next link's query. One that names a path too is signed, so that none can be made up. */
export async function byLink(
  { cursor, limit }: CursorInput,
  pages: Pages,
  asked: HttpRequest,
): Promise<CursorPage> {
  const link = cursor === undefined ? undefined : await linkOf(cursor, asked);
  const got = await fetchPage(asked, pages, undefined, limit, link);
  const next = nextLink(got.headers) ?? textOf(got.next);
  const url = next && resolve(next, got.url);
  return pageBefore(
    { ...got, hasMore: got.hasMore ?? (next ? true : undefined) },
    url ? await cursorOf(url, asked) : "",
  );
}

async function linkOf(cursor: string, asked: HttpRequest): Promise<Link> {
  const [, signature, path, search = cursor] =
    /^(\w+)(\/[^?]*)\?(.*)$/.exec(cursor) ?? [];
  const isOurs = path
    ? signature === (await sign(path, asked))
    : !/^[^=]*[/?#]/.test(cursor) && cursor.includes("=");
  if (!isOurs) {
    throw badCursor(cursor);
  }
  return { path, search };
}

/** Empty, if the link cannot be followed. The credentials are left out, and added again when it is. */
async function cursorOf(next: URL, asked: HttpRequest): Promise<string> {
  const { query, redact } = credentialsFor(asked.auth, asked.env);
  const isSecret = (text: string): boolean =>
    redact(text, SHORTEST_IN_DATA).includes(REDACTED);
  const search = pairsOf(
    next.search,
    (name, value) =>
      !Object.keys(query).includes(name) && !isSecret(`${name}=${value}`),
  ).join("&");
  const own = urlOf(asked);
  const path = next.pathname;
  if (next.origin !== own.origin) {
    // Behind a proxy, an API names its own address for the same operation.
    return path.endsWith(encodePath(asked.path, asked.params)) ? search : "";
  }
  if (path === own.pathname && /^[^/?=]+=/.test(search)) {
    return search;
  }
  return isSecret(path) ? "" : `${await sign(path, asked)}${path}?${search}`;
}

async function sign(path: string, asked: HttpRequest): Promise<string> {
  const { header, query, cookie } = credentialsFor(asked.auth, asked.env);
  const text = JSON.stringify([header, query, cookie, urlOf(asked), path]);
  const bytes = new TextEncoder().encode(text);
  const hash = await crypto.subtle.digest("SHA-256", bytes);
  return new DataView(hash).getBigUint64(0).toString(36);
}

async function fetchPage(
  asked: HttpRequest,
  pages: Pages,
  start: unknown,
  size: number,
  link?: Link,
): Promise<Fetched> {
  const { param, sizeParam } = pages;
  const query = {
    ...asked.query,
    ...(param && { [param]: start }),
    ...(sizeParam && { [sizeParam]: size }),
  };
  const reply = await send({ ...asked, query }, link);
  const { status, body, headers } = reply;
  const [next, flag, count] = [pages.next, pages.hasMore, pages.total].map(
    (path) => path && at(body, path),
  );
  const total = /^\d+$/.test(textOf(count)) ? Number(count) : undefined;
  const list = at(body, pages.items);
  const items = Array.isArray(list) ? list : [];
  // Some APIs leave an empty list out, but then the rest must bear that out.
  const isLeftOut =
    !list &&
    (body !== undefined || status === 204) &&
    !holds(body, (value) => Array.isArray(value) && value.length > 0) &&
    (total === 0 ||
      !isBlank(next) ||
      (list === null ? !hasText(body) : isBlank(body)));
  const isEmpty =
    (Array.isArray(list) || isLeftOut) && !signsOfFailure(body).some(Boolean);
  if (items.length === 0 && !isEmpty) {
    const place = pages.items ? ` in "${pages.items.join(".")}"` : "";
    const message = `The API's reply is not the list${place} that its description promises.${quoted(body)}`;
    throw refusal("invalid_output", message);
  }
  const isLinked = /rel\s*=\s*"?(first|prev|next|last)/i.test(
    headers.get("link") ?? "",
  );
  const byHeader = isLinked ? nextLink(headers) !== undefined : undefined;
  const rest = besideList(body, pages);
  const isPlain = items.length > 0 || (list === items && !hasText(body));
  const aside = isBlank(rest)
    ? undefined
    : `The reply has more than the list.${quoted(rest)}`;
  return {
    ...reply,
    items,
    next,
    total,
    hasMore: typeof flag === "boolean" ? flag : byHeader,
    notice: isPlain ? aside : `The API sent no rows.${quoted(body)}`,
  };
}

const ABOUT_PAGING =
  /^(ok|success|object|kind|limit|offset|start|size|count|self|_?links|url|href|order|sort)$|^(next|prev(ious)?|first|last|has|total)_?(id|url|more|next|count|items|results|pages?)?$|^pag[ei]|per_?page|cursor|marker/i;

/** What a reply says besides its list and how that is paged. */
function besideList(body: unknown, pages: Pages, path: string[] = []): unknown {
  const { items, next, hasMore, total } = pages;
  const isUsed = [items ?? [], next, hasMore, total].some(
    (each) => each?.join() === path.join(),
  );
  if (isUsed || !isObject(body) || path.length > 1) {
    return isUsed ? undefined : body;
  }
  return Object.fromEntries(
    Object.entries(body)
      .filter(([key]) => !ABOUT_PAGING.test(key))
      .map(([key, value]) => [key, besideList(value, pages, [...path, key])])
      .filter(([, value]) => !isBlank(value)),
  );
}

function holds(value: unknown, test: (part: unknown) => boolean): boolean {
  const parts = typeof value === "object" && value ? Object.values(value) : [];
  return test(value) || parts.some((part) => holds(part, test));
}

function hasText(value: unknown): boolean {
  return holds(value, (part) => typeof part === "string" && part !== "");
}

function pageBefore(
  { items, next, hasMore, notice }: Fetched,
  cursor: string,
): CursorPage {
  const page = cursorPage(items, hasMore === false ? null : cursor);
  return (hasMore ?? !isBlank(next)) && !page.has_more
    ? { ...page, notice: joined(NO_WAY_ON, notice) }
    : { ...page, ...(notice && { notice }) };
}

function nextLink(headers: Headers): string | undefined {
  return /<([^>]*)>[^<]*;\s*rel\s*=\s*"?(?:\w+ )*next(?![\w-])/i.exec(
    headers.get("link") ?? "",
  )?.[1];
}

function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number"
    ? String(value)
    : "";
}

function at(root: unknown, path: readonly string[] = []): unknown {
  return path.reduce(
    (value, key) => (isObject(value) ? value[key] : undefined),
    root,
  );
}

function badCursor(cursor: string): ToolError {
  const message = `${preview(cursor)} is not a cursor of this tool. Pass the previous page's next_cursor, or none to start again.`;
  return refusal("invalid_input", message);
}
