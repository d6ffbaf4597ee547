import type { ToolResult } from "./types.js";

export interface SentRequest {
  method: string;
  /** Without its query. */
  url: string;
  query: Record<string, string>;
  /** With names in lower case. */
  headers: Record<string, string>;
  json: unknown;
  form: Record<string, string>;
}

/** For tests: runs a call against a `fetch` that answers with `reply`, and keeps what was sent. */
export async function withStubbedFetch(
  reply: unknown,
  call: () => Promise<ToolResult>,
): Promise<{ result: ToolResult; sent: SentRequest[] }> {
  const sent: SentRequest[] = [];
  const stub = (href: string, init: RequestInit): Promise<Response> => {
    const url = new URL(href);
    const headers = toRecord(new Headers(init.headers));
    const body = typeof init.body === "string" ? init.body : "";
    const isJson = headers["content-type"]?.includes("json");
    sent.push({
      method: init.method ?? "GET",
      url: url.origin + url.pathname,
      query: toRecord(url.searchParams),
      headers,
      json: isJson ? JSON.parse(body) : undefined,
      form: isJson ? {} : formOf(body, headers["content-type"]),
    });
    const type = { "content-type": "application/json" };
    return Promise.resolve(
      new Response(JSON.stringify(reply), { headers: type }),
    );
  };
  const real = globalThis.fetch;
  globalThis.fetch = stub as unknown as typeof fetch;
  try {
    return { result: await call(), sent };
  } finally {
    globalThis.fetch = real;
  }
}

function formOf(body: string, type = ""): Record<string, string> {
  const [, boundary] = type.split("boundary=");
  if (!boundary) {
    return toRecord(new URLSearchParams(body));
  }
  const parts = body.split(`--${boundary}`).slice(1, -1);
  return Object.fromEntries(
    parts.map((part) => {
      const [, name = "", text = ""] =
        /name="(.*)"[\s\S]*?\r\n\r\n([\s\S]*)\r\n$/.exec(part) ?? [];
      return [name, text];
    }),
  );
}

function toRecord(pairs: {
  forEach(visit: (value: string, name: string) => void): void;
}): Record<string, string> {
  const entries: [string, string][] = [];
  pairs.forEach((value, name) => {
    entries.push([name, value]);
  });
  return Object.fromEntries(entries);
}
