export type WireLocation = "path" | "query" | "header" | "cookie" | "body";

/** One input, and where it goes in the request. */
export interface WireField {
  /** What the model calls it. */
  key: string;
  /** What the API calls it. */
  name: string;
  place: WireLocation;
  /** Set when it is not the usual one for its place; see `references/http-encode.ts`. */
  style?: WireStyle;
  /** The paths in it to integers that may be given as text, if it is sent as JSON. */
  integers?: string[];
}

export interface WireStyle {
  style?: string;
  explode?: boolean;
}

/** `key` is set when one input is the whole body; `styles` and `integers` are then its own. */
export interface WireBody extends Pick<WireField, "integers"> {
  encoding: "json" | "form" | "multipart";
  contentType: string;
  key?: string;
  styles?: Record<string, WireStyle>;
}

/** As in `references/http-auth.ts`. */
export interface Credential {
  scheme: "bearer" | "basic" | "header" | "query" | "cookie" | "body";
  name?: string;
  env: string;
  passwordEnv?: string;
}

/** A function of `references/http-paging.ts`, and what it is told. */
export interface WirePaging {
  by: "byOffset" | "byPageNumber" | "byCursor" | "byLastId" | "byLink";
  param?: string;
  sizeParam?: string;
  items?: string[];
  total?: string[];
  hasMore?: string[];
  next?: string[];
  firstPage?: number;
}

/** The request that an imported tool sends. */
export interface HttpCall {
  method: string;
  path: string;
  baseUrlEnv: string;
  baseUrl: string | undefined;
  fields: WireField[];
  /** Query values that are written into the operation's path. */
  fixedQuery: Record<string, string>;
  body?: WireBody;
  accept?: string;
  /** The response headers that are part of the result. */
  resultHeaders?: string[];
  /** Alternatives, each used whole. */
  auth: Credential[][];
  paging?: WirePaging;
  /** Where the client is, and the stub that the test imports. */
  runtimeDir: string;
  /** An input that fits the schema, for the test; absent if none was found. */
  sample?: Record<string, unknown>;
}
