import type {
  Credential,
  HttpCall,
  WireField,
  WireLocation,
} from "../../model/http-call.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { literal } from "../../util/literal.js";

export interface RequestCase {
  title: string;
  reply: unknown;
  input: object;
  env: object;
  options: string;
  /** The parts of the request that are asserted: whole, and one by one. */
  expected: object;
  parts: { actual: string; value: unknown }[];
}

const BASE_URL = "https://api.test";

/**
 * The test of what an imported tool sends. It is worked out here, not by the
 * client, so that it can fail. Nested values in a URL are left unasserted.
 */
export function requestCase(
  spec: ToolSpec,
  http: HttpCall,
): RequestCase | undefined {
  const { sample, body, paging, method } = http;
  if (!sample) return undefined;
  const at = (place: WireLocation): WireField[] =>
    http.fields.filter((field) => field.place === place && field.key in sample);
  const texts = (place: WireLocation): Pair[] =>
    at(place).map((field) => [field.name, textOf(sample[field.key], field)]);
  const [credentials = []] = http.auth;
  const secrets = (...schemes: string[]): Pair[] =>
    credentials
      .filter(({ scheme }) => schemes.includes(scheme))
      .map(credentialPair);

  const limit = String(spec.inputSchema.properties?.limit?.default);
  const whole = body?.key === undefined ? undefined : sample[body.key];
  const json = body?.key
    ? whole
    : Object.fromEntries(
        at("body").map(({ name, key }) => [name, sample[key]]),
      );
  const filled = record(secrets("body"));
  const form = body?.key
    ? Object.entries(whole ?? {}).map(([name, value]): Pair => [
        name,
        textOf(value, { style: body.styles?.[name] }),
      ])
    : texts("body");
  const expected = {
    method,
    url: urlOf(http, sample),
    query: record([
      ...Object.entries(http.fixedQuery),
      ...texts("query"),
      [paging?.sizeParam ?? "", paging?.sizeParam && limit],
      ...secrets("query"),
    ]),
    headers: record(
      [
        ["Accept", http.accept] satisfies Pair,
        ...texts("header"),
        ...secrets("bearer", "basic", "header"),
      ].map(([name, value]) => [name.toLowerCase(), value?.trim()]),
    ),
    json:
      body?.encoding === "json"
        ? filled
          ? { ...(json as object), ...filled }
          : json
        : undefined,
    form:
      body && body.encoding !== "json"
        ? record([...form, ...secrets("body")])
        : undefined,
  };

  const env = Object.fromEntries([
    [http.baseUrlEnv, BASE_URL],
    ...credentials.map(({ env: name }) => [name, secretOf(name)]),
  ]) as object;
  return {
    title: `sends ${method} ${http.path}`,
    reply: paging
      ? (paging.items ?? []).reduceRight<unknown>(
          (inner, key) => ({ [key]: inner }),
          [],
        )
      : {},
    input: sample,
    env,
    options: `{ env: ${literal(env)}${spec.isDestructive ? ", approve: () => true" : ""} }`,
    expected,
    parts: Object.entries(expected).flatMap(
      ([key, value]: [string, unknown]) => {
        if (value === undefined) return [];
        if (!/^(query|headers|form)$/.test(key))
          return [{ actual: key, value }];
        return Object.entries(value as object).map(
          ([name, text]: [string, unknown]) => ({
            actual: `${key}[${literal(name)}]`,
            value: text,
          }),
        );
      },
    ),
  };
}

type Pair = [name: string, text: string | undefined];

function record(pairs: Pair[]): object | undefined {
  const known = pairs.filter(([, text]) => text !== undefined);
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}

/** A plain value, and a list of one, read the same in every delimited style. */
function textOf(
  value: unknown,
  { style }: Partial<WireField>,
): string | undefined {
  if (value === null) return undefined;
  if (style?.style === "json") return JSON.stringify(value);
  const isSingle =
    Array.isArray(value) && value.length === 1 && style?.style !== "deepObject";
  const item: unknown = isSingle ? value[0] : value;
  return typeof item === "object" ? undefined : String(item);
}

function urlOf(
  { path, fields }: HttpCall,
  sample: Record<string, unknown>,
): string | undefined {
  let filled = path;
  for (const field of fields.filter(({ place }) => place === "path")) {
    const text = textOf(sample[field.key], field);
    if (text === undefined) return undefined;
    const prefix =
      { label: ".", matrix: `;${field.name}=` }[field.style?.style ?? ""] ?? "";
    const parts = field.style?.style === "segments" ? text.split("/") : [text];
    filled = filled.replaceAll(
      `{${field.name}}`,
      () => prefix + parts.map(encodeURIComponent).join("/"),
    );
  }
  return new URL(BASE_URL + filled).href;
}

function secretOf(variable: string): string {
  return `test-${variable.toLowerCase().replaceAll("_", "-")}`;
}

function credentialPair({
  scheme,
  name = "Authorization",
  env,
}: Credential): Pair {
  const secret = secretOf(env);
  if (scheme === "basic") return [name, `Basic ${btoa(`${secret}:`)}`];
  return [name, scheme === "bearer" ? `Bearer ${secret}` : secret];
}
