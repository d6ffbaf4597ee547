import type {
  HttpCall,
  WireBody,
  WireField,
  WireLocation,
} from "../../model/http-call.js";
import { literal, member, propertyKey } from "../../util/literal.js";

export interface HttpView {
  /** What the tool imports from `http.ts` and from `http-paging.ts`. */
  imports: string;
  pager: string | undefined;
  /** The name of `call`'s first parameter. */
  input: string;
  code: string;
}

const READ_RETRIES = 2;
const USUAL_TYPES = /^(application\/(json|x-www-form-urlencoded)$|multipart\/)/;

/** The body of an imported tool's `call`. */
export function httpView(http: HttpCall, isReadOnly: boolean): HttpView {
  const { body, paging, auth } = http;
  const at = (place: WireLocation, fixed: object = {}): string | undefined =>
    objectCode([
      ...Object.entries(fixed).map(([name, value]): Member => [
        name,
        value === undefined ? value : literal(value),
      ]),
      ...http.fields
        .filter((field) => field.place === place)
        .map((field): Member => [field.name, valueCode(field)]),
    ]);
  const contentType =
    body && !USUAL_TYPES.test(body.contentType) ? body.contentType : undefined;
  const base = `env.${http.baseUrlEnv}`;
  const request = objectCode([
    ["method", literal(http.method)],
    [
      "baseUrl",
      http.baseUrl === undefined ? base : `${base} ?? ${literal(http.baseUrl)}`,
    ],
    ["path", literal(http.path)],
    ["params", at("path")],
    ["query", at("query", http.fixedQuery)],
    [
      "headers",
      at("header", { Accept: http.accept, "Content-Type": contentType }),
    ],
    ["cookies", at("cookie")],
    [
      body?.encoding ?? "json",
      body && (body.key ? wholeCode(body.key, body) : (at("body") ?? "{}")),
    ],
    [
      "auth",
      auth.length > 0
        ? literal(auth.map((all) => (all.length === 1 ? all[0] : all)))
        : undefined,
    ],
    ["resultHeaders", http.resultHeaders && literal(http.resultHeaders)],
    ["retries", isReadOnly ? String(READ_RETRIES) : undefined],
    ["env", "env"],
    ["signal", "signal"],
  ])?.replace("{", "{\n");

  const { by, ...pages } = paging ?? {};
  const imports = [
    (body?.integers ?? http.fields.some(({ integers }) => integers)) && "exact",
    !by && "request",
    http.fields.some(({ style }) => style) && "styled",
    body?.styles && "styledForm",
  ];
  return {
    imports: imports.filter(Boolean).join(", "),
    pager: by,
    input: by || body?.key || http.fields.length > 0 ? "input" : "_input",
    code: by
      ? `${by}(input, ${literal(pages)}, ${request})`
      : `request(${request})`,
  };
}

type Member = [name: string, code: string | undefined];

function objectCode(members: Member[]): string | undefined {
  const written = members
    .filter(([, code]) => code !== undefined)
    .map(([name, code]) =>
      name === code ? name : `${propertyKey(name)}: ${code}`,
    );
  return written.length > 0 ? `{ ${written.join(", ")} }` : undefined;
}

function valueCode({
  key,
  style,
  integers,
}: Omit<WireField, "name" | "place">): string {
  const input = member("input", key);
  const paths = integers?.join() ? `, ${literal(integers)}` : "";
  const value = integers ? `exact(${input}${paths})` : input;
  return style ? `styled(${value}, ${literal(style)})` : value;
}

function wholeCode(key: string, { integers, styles }: WireBody): string {
  const value = valueCode({ key, integers });
  return styles ? `styledForm(${value}, ${literal(styles)})` : value;
}
