// create-agent-tool runtime: http-paging.ts revision 1 4d89f17df067f7ec
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { preview } from "./cap.js";
import { ToolError } from "./errors.js";
import { type HttpRequest, type Reply, send } from "./http.js";
import type { Fields } from "./http-encode.js";
import {
  type CursorPage,
  cursorPage,
  type OffsetPage,
  offsetPage,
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
  /** The next page's cursor, or for `byLink` its URL. */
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
  /** What the API itself says, if anything. */
  hasMore: boolean | undefined;
}

export async function byOffset(
  input: { offset: number; limit: number },
  pages: Pages,
  asked: HttpRequest,
): Promise<OffsetPage> {
  const got = await fetchPage(asked, pages, input.offset, input.limit);
  const total = pages.total && at(got.body, pages.total);
  const page = offsetPage(
    input,
    got.items,
    Number.isInteger(total) ? Number(total) : null,
  );
  const guess =
    page.total === null ? looksFull(got, pages, input.limit) : page.has_more;
  const has_more = page.count > 0 && (got.hasMore ?? guess);
  return {
    ...page,
    has_more,
    next_offset: has_more ? page.offset + page.count : null,
  };
}

/**
 * The cursor holds the page's size too: with another, the numbers would shift.
 * With no `firstPage`, the first request names no page, and its cursor holds a
 * mark of the rows, to tell whether page 1 is those again or the next ones.
 */
export async function byPageNumber(
  { cursor, limit }: CursorInput,
  pages: Pages,
  asked: HttpRequest,
): Promise<CursorPage> {
  const start = cursor ?? `${pages.firstPage ?? 1}x${limit}`;
  const [, digits, size, seen] =
    /^(\d{1,9})x([1-9]\d?|100)(?:-(\w+))?$/.exec(start) ?? [];
  if (!digits) {
    throw badCursor(start);
  }
  const isBlind = cursor === undefined && pages.firstPage === undefined;
  let number = Number(digits);
  let got = await fetchPage(
    asked,
    pages,
    isBlind ? undefined : number,
    Number(size),
  );
  if (seen && seen === markOf(got.items)) {
    got = await fetchPage(asked, pages, ++number, Number(size));
  }
  const next = isBlind
    ? `1x${size}-${markOf(got.items)}`
    : `${number + 1}x${size}`;
  const hasMore =
    got.items.length > 0 &&
    (got.hasMore ?? looksFull(got, pages, Number(size)));
  return cursorPage(got.items, hasMore ? next : null);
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
  return pageBefore(got, at(got.body, pages.next), cursor);
}

/** For an API whose cursor is the id of the last item seen. */
export async function byLastId(
  { cursor, limit }: CursorInput,
  pages: Pages,
  asked: HttpRequest,
): Promise<CursorPage> {
  const got = await fetchPage(asked, pages, cursor, limit);
  const hasMore = got.hasMore ?? looksFull(got, pages, limit);
  return pageBefore(
    { ...got, hasMore },
    at(got.items[got.items.length - 1], ["id"]),
    cursor,
  );
}

/** The cursor is only the next link's query, so it can name no other host or path. */
export async function byLink(
  { cursor, limit }: CursorInput,
  pages: Pages,
  asked: HttpRequest,
): Promise<CursorPage> {
  if (cursor !== undefined && !/^[^/?#=]+=/.test(cursor)) {
    throw badCursor(cursor);
  }
  const linked = new URLSearchParams(cursor);
  const more = new Map<string, string[]>();
  linked.forEach((_value, name) => {
    more.set(name, linked.getAll(name));
  });
  const got = await fetchPage(
    asked,
    pages,
    undefined,
    limit,
    Object.fromEntries(more),
  );
  const link =
    nextLink(got.headers) ?? (pages.next && at(got.body, pages.next));
  if (typeof link !== "string" || !link) {
    return cursorPage(got.items);
  }

  const next = new URL(link, asked.baseUrl).searchParams;
  for (const credential of (asked.auth ?? []).flat()) {
    if (credential.scheme === "query") {
      next.delete(credential.name);
    }
  }
  const page = pageBefore(got, next.toString(), cursor);
  return page.has_more
    ? page
    : {
        ...page,
        notice:
          "The API may have more, but its link to them cannot be followed.",
      };
}

async function fetchPage(
  asked: HttpRequest,
  pages: Pages,
  start: unknown,
  size: number,
  more: Fields = {},
): Promise<Fetched> {
  const { param, sizeParam } = pages;
  const query = {
    ...asked.query,
    ...(param && { [param]: start }),
    ...(sizeParam && { [sizeParam]: size }),
    ...more,
  };
  const reply = await send({ ...asked, query });
  const { body, headers } = reply;
  // Some APIs leave an empty list out.
  const items =
    at(body, pages.items) ??
    (isObject(body) && Object.values(body).some(isFilled) ? body : []);
  if (!Array.isArray(items) || (pages.items && typeof body === "string")) {
    throw new ToolError(
      `The API sent ${preview(body)} where its description promises a list. Tell the user.`,
      {
        code: "invalid_output",
      },
    );
  }
  const flag = pages.hasMore && at(body, pages.hasMore);
  const isLinked = /rel="?(first|prev|next|last)/i.test(
    headers.get("link") ?? "",
  );
  const byHeader = isLinked ? nextLink(headers) !== undefined : undefined;
  return {
    ...reply,
    items,
    hasMore: typeof flag === "boolean" ? flag : byHeader,
  };
}

function isFilled(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0;
}

/** A short page is the last, unless its round length hints at the server's own cap. */
function looksFull(
  { items: { length } }: Fetched,
  { sizeParam }: Pages,
  size: number,
): boolean {
  return length > 0 && (!sizeParam || length >= size || length % 5 === 0);
}

function pageBefore(
  got: Fetched,
  next: unknown,
  cursor: string | undefined,
): CursorPage {
  const text =
    typeof next === "string" || typeof next === "number" ? String(next) : "";
  return cursorPage(
    got.items,
    got.hasMore === false || text === cursor ? null : text,
  );
}

function nextLink(headers: Headers): string | undefined {
  return /<([^>]*)>[^<]*;\s*rel\s*=\s*"?(?:\w+ )*next\b/i.exec(
    headers.get("link") ?? "",
  )?.[1];
}

function at(root: unknown, path: readonly string[] = []): unknown {
  return path.reduce(
    (value, key) => (isObject(value) ? value[key] : undefined),
    root,
  );
}

function badCursor(cursor: string): ToolError {
  return new ToolError(
    `${preview(cursor)} is not a cursor of this tool. Pass the previous page's next_cursor, or none to start again.`,
    { code: "invalid_input" },
  );
}
