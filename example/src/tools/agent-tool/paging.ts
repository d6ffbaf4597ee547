// create-agent-tool runtime: paging.ts revision 3 1fc4b9174f3a0fea
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { z } from "zod";
import { clip, largest, toJson } from "./cap.js";
import { isObject } from "./repair.js";
import type { JsonObject, Paging } from "./types.js";

interface Page<Item = unknown> {
  items: Item[];
  count: number;
  has_more: boolean;
  notice?: string | undefined;
}

export interface OffsetPage<Item = unknown> extends Page<Item> {
  total: number | null;
  offset: number;
  next_offset: number | null;
}

export interface CursorPage<Item = unknown> extends Page<Item> {
  next_cursor: string | null;
}

// The casts serve projects without `strict`, where zod reads nullable as optional.
export function offsetPageSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodType<OffsetPage<z.output<Item>>, OffsetPage<z.input<Item>>> {
  return z.object({
    items: z.array(item),
    total: z.int().nullable(),
    count: z.int(),
    offset: z.int(),
    has_more: z.boolean(),
    next_offset: z.int().nullable(),
    notice: z.string().optional(),
  }) as z.ZodType<OffsetPage<z.output<Item>>, OffsetPage<z.input<Item>>>;
}

export function cursorPageSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodType<CursorPage<z.output<Item>>, CursorPage<z.input<Item>>> {
  return z.object({
    items: z.array(item),
    count: z.int(),
    has_more: z.boolean(),
    next_cursor: z.string().nullable(),
    notice: z.string().optional(),
  }) as z.ZodType<CursorPage<z.output<Item>>, CursorPage<z.input<Item>>>;
}

/** The page of `items` that starts at `offset`. Leave `total` out if unknown. */
export function offsetPage<Item>(
  { offset, limit }: { offset: number; limit: number },
  items: Item[],
  total: number | null = null,
): OffsetPage<Item> {
  const count = items.length;
  const end = offset + count;
  const has_more = count > 0 && (total === null ? count >= limit : end < total);
  const next_offset = has_more ? end : null;
  return { items, total, count, offset, has_more, next_offset };
}

/** A page of `items`, with the source's own cursor for the page after it. */
export function cursorPage<Item>(
  items: Item[],
  nextCursor?: string | null,
): CursorPage<Item> {
  const next_cursor = nextCursor || null;
  return { items, count: items.length, has_more: !!next_cursor, next_cursor };
}

// Followed, a page that leads back to itself would never end.
const STUCK = {
  has_more: false,
  notice: "The source gave no way past this page. The list may be incomplete.",
};

export const offsetPaging: Paging = {
  request: (input) => input,
  async respond(returned, input, check) {
    const given = returned as OffsetPage;
    const { offset } = input;
    const isStuck =
      given.has_more && Number(given.next_offset) <= Number(offset);
    const page = isStuck ? { ...given, ...STUCK, next_offset: null } : given;
    const resumeAt = (count: number) => ({ next_offset: page.offset + count });
    return { data: page, shown: await fitPage(page, input, resumeAt, check) };
  },
};

export const cursorPaging: Paging = {
  request: (input) => ({ ...input, cursor: unwrap(input)[0] }),
  async respond(returned, input, check) {
    const given = returned as CursorPage;
    const [cursor = "", skip] = unwrap(input);
    const isStuck = cursor && given.next_cursor === cursor;
    const whole = isStuck ? { ...given, ...STUCK, next_cursor: null } : given;
    const items = whole.items.slice(skip);
    // A lower limit than last time can leave some items still to be skipped.
    const owed = Math.max(0, skip - whole.items.length);
    const next_cursor = whole.next_cursor && wrap(whole.next_cursor, owed);
    const page = { ...whole, items, count: items.length, next_cursor };
    const resumeAt = (n: number) => ({ next_cursor: wrap(cursor, skip + n) });
    return { data: page, shown: await fitPage(page, input, resumeAt, check) };
  },
};

// The source's cursor cannot point inside a page, so ours adds a count to skip.
const WRAPPED = /^skip:(\d+):/;

function wrap(cursor: string, skip: number): string {
  return skip > 0 || WRAPPED.test(cursor) ? `skip:${skip}:${cursor}` : cursor;
}

function unwrap({ cursor }: JsonObject): [string | undefined, number] {
  const text = typeof cursor === "string" ? cursor : "";
  const skip = Number(WRAPPED.exec(text)?.[1] ?? 0);
  return [text.replace(WRAPPED, "") || undefined, skip];
}

/** As many whole items as fit, resuming at the first one left out. */
async function fitPage(
  page: Page,
  { limit }: JsonObject,
  resumeAt: (count: number) => object,
  { fits, isValid }: Parameters<Paging["respond"]>[2],
): Promise<Page> {
  const all = page.items;
  if (all.length === 0) {
    const notice = page.has_more
      ? "This page is empty, but more pages follow."
      : "No results: this page is empty, and no more follow.";
    return { ...page, notice: page.notice ?? notice };
  }

  const pageOf = (items: unknown[], used: number, notice?: string): Page => ({
    ...page,
    items,
    count: items.length,
    ...(used < all.length && { has_more: true, ...resumeAt(used) }),
    ...(notice && { notice }),
  });
  const wanted = Math.min(all.length, Number(limit) || all.length);
  const full = pageOf(all.slice(0, wanted), wanted);
  if (fits(full)) {
    return full;
  }

  const first = (count: number): Page =>
    pageOf(
      all.slice(0, count),
      count,
      joined("Cut to fit. Ask for the next page.", page.notice),
    );
  const count = largest(wanted - 1, (size) => fits(first(size)));
  if (count > 0) {
    return first(count);
  }

  // One item is too large alone. The page must still move past it.
  const json = toJson(all[0]);
  const shortened = (max: number): Page =>
    pageOf([shorten(all[0], max)], 1, "This item was too large and was cut.");
  const max = largest(json.length, (size) => fits(shortened(size)));
  if (max >= MIN_USEFUL_LENGTH && (await isValid(shortened(max)))) {
    return shortened(max);
  }
  const excuse = `One item was too large to send. It starts: ${json}`;
  const skipped = (size: number): Page => pageOf([], 1, clip(excuse, size));
  return skipped(largest(excuse.length, (size) => fits(skipped(size))));
}

export function joined(notice: string, more: string | undefined): string {
  return more ? `${notice} ${more}` : notice;
}

// Cut any shorter, ids and names would be mangled too.
const MIN_USEFUL_LENGTH = 40;

function shorten(value: unknown, max: number): unknown {
  if (typeof value === "string") {
    return value.length > max ? `${clip(value, max - 1)}…` : value;
  }
  if (Array.isArray(value)) {
    return value.slice(0, max).map((item) => shorten(item, max));
  }
  const entries = isObject(value) && Object.entries(value);
  return entries
    ? Object.fromEntries(entries.map(([k, item]) => [k, shorten(item, max)]))
    : value;
}
