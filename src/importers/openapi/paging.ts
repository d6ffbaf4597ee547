import type { WirePaging } from "../../model/http-call.js";
import { words } from "../../model/name.js";
import { expand } from "../json-schema/expand.js";
import { type SchemaNode, typeOf, withoutNull } from "../json-schema/node.js";
import type { Api } from "./api.js";
import type { Success } from "./media.js";
import type { Parameter } from "./parameters.js";

export interface Paged {
  paging: WirePaging;
  /** The parameters that our own paging inputs take the place of. */
  replaced: Parameter[];
  /** The page sizes that the API allows. */
  sizes: { minimum?: number; maximum?: number };
}

// Matched against a name's words run together, so `pageSize` is `page[size]`.
const PARAMS = {
  size: /^(limit|perpage|pagesize|pagelimit|pagelen|maxresults|maxitems|size|count|top|take)$/,
  offset: /^(offset|skip|startat|pageoffset)$/,
  page: /^(page|pagenumber|pagenum|pageno|pageindex)$/,
  cursor:
    /^((next|start|page)?cursor|marker|(next|page|nextpage|continuation|pagination)token)$/,
  after: /^((page)?after|afterid)$/,
  // Unlike a bare "after", which may mean newer, these follow the list's own order.
  startingAfter: /^startingafter$/,
  endingBefore: /^endingbefore$/,
};
const BACKWARDS = /^((page)?before|beforeid|maxid|until(id)?)$/;
const FIELDS = {
  items:
    /^(items|data|results|entries|values?|records|rows|content|elements|list|hits)$/,
  total: /^(total|totalcount|totalitems|totalresults|totalelements|totalsize)$/,
  hasMore: /^(hasmore|hasnext|hasnextpage|more)$/,
  cursor:
    /^((next|end)cursor|nextmarker|(next|nextpage|continuation|nextcontinuation|pagination)token)$/,
  // These may only repeat the request, so a clearer name comes first.
  plainCursor: /^(cursor|after|next)$/,
  nextPage: /^next(page|offset)?$/,
  link: /^(next|(odata)?nextlink|nexturl|nextpageur[il])$/,
};
const NUMERIC = /^(integer|number)$/;
const TIME = /\b(time(stamp)?|date(time)?|epoch|unix|8601|\d{4}-\d\d-\d\d)/i;
const ENVELOPE_BUDGET = 300;

const flat = (name: string): string => words(name).join("");

/** How a GET operation pages, if its parameters and response both show it. */
export function pagingOf(
  api: Api,
  parameters: Parameter[],
  success: Success,
): Paged | undefined {
  const schemaOf = (raw: unknown): SchemaNode =>
    withoutNull(expand(raw, api.lookup, ENVELOPE_BUDGET));
  const param = (
    kind: keyof typeof PARAMS,
    types = /^(string|integer|number)$/,
  ): Parameter | undefined =>
    parameters.find(({ name, place, schema }) => {
      if (place !== "query" || !PARAMS[kind].test(flat(name))) return false;
      const node = schemaOf(schema);
      return (
        !node.enum &&
        !isFilter(name, node) &&
        types.test(typeOf(node) ?? "string") &&
        (kind !== "size" || isNumeric(node) || /^(limit|per_page)$/.test(name))
      );
    });
  const response = schemaOf(success.schema);
  const fields = fieldsOf(response);
  const list =
    typeOf(response) === "array"
      ? { path: undefined, node: response }
      : listAmong(fields);
  if (!list) return undefined;
  const field = (
    kind: keyof typeof FIELDS,
    type: RegExp,
  ): string[] | undefined =>
    fields.find(
      ({ path, node }) =>
        FIELDS[kind].test(flat(path.at(-1) ?? "")) &&
        type.test(typeOf(node) ?? "string"),
    )?.path;

  const size = param("size");
  // With "before" beside it, either may be the way to the next page.
  const after = parameters.some(({ name }) => BACKWARDS.test(flat(name)))
    ? undefined
    : param("after");
  const cursor = param("cursor") ?? after;
  const offset = param("offset", NUMERIC);
  const page = param("page", NUMERIC);
  // An offset or a page that is text is a token, which only the API can make.
  const token = param("offset", /^string$/) ?? param("page", /^string$/);
  const hasMore = field("hasMore", /boolean/);
  const next =
    field("cursor", /string|integer/) ?? field("plainCursor", /string|integer/);
  const link = field("link", /string/);
  const ending = {
    total: field("total", /integer|number/),
    next: link ?? field("nextPage", /integer|number/),
  };
  const paged = (
    by: WirePaging["by"],
    start: Parameter | undefined,
    more: Partial<WirePaging> = {},
    spent?: Parameter,
  ): Paged => {
    const { minimum, maximum } = size
      ? schemaOf(size.schema)
      : ({} as SchemaNode);
    return {
      paging: {
        by,
        param: start?.name,
        sizeParam: size?.name,
        items: list.path,
        hasMore,
        ...more,
      },
      replaced: [size, start, spent].filter((each) => each !== undefined),
      sizes: { minimum, maximum },
    };
  };

  if (offset && size) return paged("byOffset", offset, ending);
  // A field named only "next" holds a URL more often than a cursor.
  if (cursor && next && next !== link)
    return paged("byCursor", cursor, { next });
  const nextToken = token && nextOf(token, fields);
  if (nextToken) return paged("byCursor", token, { next: nextToken });
  // Some descriptions mention the header only where they explain the cursor.
  const saysLink = parameters.some(({ schema }) =>
    /\blink\W+header/i.test(String(schema.description)),
  );
  const isLinked =
    success.hasLinkHeader || saysLink || (link && isUrl(fields, link));
  if (isLinked && !page?.isRequired)
    return paged("byLink", undefined, { next: link }, page ?? param("cursor"));
  // With a cursor beside it, either may be the way to the next page.
  if (page && !param("cursor")) {
    const firstPage = firstPageOf(schemaOf(page.schema), fields);
    // The client finds an unknown first page by leaving the number out.
    if (firstPage !== undefined || !page.isRequired)
      return paged("byPageNumber", page, { firstPage, ...ending });
  }
  if (cursor && next) return paged("byCursor", cursor, { next });
  const item = list.node.items && withoutNull(list.node.items);
  const lastId = param("startingAfter") ?? (hasMore && after);
  if (lastId && (item?.properties ? item.properties.id : hasMore))
    return paged("byLastId", lastId, {}, param("endingBefore"));
  return offset && paged("byOffset", offset, ending);
}

function isNumeric(node: SchemaNode): boolean {
  return NUMERIC.test(typeOf(node) ?? "");
}

/** Whether a parameter bounds the rows by a time or a number, whatever its name. */
function isFilter(name: string, node: SchemaNode): boolean {
  const { format = "", description = "", examples } = node;
  if (format.startsWith("date")) return true;
  if (!/^(after|before)$/.test(flat(name))) return false;
  const isId = /\bid\b/i.test(description);
  const isTime = TIME.test([format, description, examples?.[0]].join(" "));
  return isNumeric(node) ? isTime || !isId : isTime && !isId;
}

/** Where the response holds a token's next value, as in `next_page.offset`. */
function nextOf({ name }: Parameter, fields: Field[]): string[] | undefined {
  const wanted = new RegExp(`^next(page)?(${flat(name)}|token|cursor)$`);
  return fields.find(
    ({ path, node }) =>
      [path, path.slice(-1)].some((keys) =>
        wanted.test(flat(keys.join("_"))),
      ) &&
      typeOf(node) === "string" &&
      !isUrl(fields, path),
  )?.path;
}

const SAYS_FIRST =
  /\b(zero|one|0|1)[- ](?:based|indexed)|\b(?:start(?:s|ing)?|begin(?:s|ning)?) (?:at|from|with) (?:page )?\W?(zero|one|0|1)\b|\bfirst page is \W?(zero|one|0|1)\b/i;

/** The first page's number, if anything shows it. */
function firstPageOf(page: SchemaNode, fields: Field[]): number | undefined {
  const said = SAYS_FIRST.exec(page.description ?? "")
    ?.slice(1)
    .find(Boolean);
  const has = (key: string): boolean =>
    fields.some(({ path }) => path.at(-1) === key);
  return [
    said && Number(/^(one|1)$/i.test(said)),
    page.default,
    page.minimum,
    // Spring Data's page, which counts from 0.
    has("number") && has("totalElements") && 0,
  ].find((first): first is number => first === 0 || first === 1);
}

interface Field {
  path: string[];
  node: SchemaNode;
}

/** The response's fields, then those one level down, as in `meta.total`. */
function fieldsOf(response: SchemaNode): Field[] {
  const within = ({ path, node }: Field): Field[] =>
    Object.entries(node.properties ?? {}).map(([key, each]) => ({
      path: [...path, key],
      node: withoutNull(each),
    }));
  const top = within({ path: [], node: response });
  return [...top, ...top.flatMap(within)];
}

function listAmong(fields: Field[]): Field | undefined {
  // An object with an id is one thing, whatever lists it holds.
  if (fields.some(({ path }) => path.join() === "id")) return undefined;
  const lists = fields.filter(
    ({ path, node }) =>
      typeOf(node) === "array" &&
      !/^(errors|warnings|messages|links)$/.test(path.at(-1) ?? ""),
  );
  const nearest = lists.filter(
    ({ path }) => path.length === lists[0]?.path.length,
  );
  if (nearest.length === 1) return nearest[0];
  const [first, ...others] = nearest.filter(({ path }) =>
    FIELDS.items.test(flat(path.at(-1) ?? "")),
  );
  // Of `tracks.items` and `albums.items`, keeping one would lose the other.
  const isRepeated = others.some(
    ({ path }) => path.at(-1) === first?.path.at(-1),
  );
  return isRepeated ? undefined : first;
}

function isUrl(fields: Field[], at: string[]): boolean {
  const {
    format = "",
    description = "",
    examples,
  } = fields.find(({ path }) => path === at)?.node ?? {};
  return /ur[il]|link|^https?:/i.test(
    [examples?.[0], format, description, ...at].join(" "),
  );
}
