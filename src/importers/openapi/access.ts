import type { Credential } from "../../model/http-call.js";
import { words } from "../../model/name.js";
import { quote } from "../../util/text.js";
import { listOf } from "../json-schema/keywords.js";
import type { SchemaNode } from "../json-schema/node.js";
import {
  type Api,
  type Operation,
  type Raw,
  textOf,
  Unservable,
} from "./api.js";
import type { Body } from "./body.js";
import type { Parameter } from "./parameters.js";
import { type Field, secretOf } from "./secrets.js";

export function variableName(...parts: string[]): string {
  return parts.flatMap(words).join("_").toUpperCase();
}

/** The description's own server for an operation, if it is a whole URL. */
export function serverOf(api: Api, operation: Operation): string | undefined {
  const { root, publishedAt } = api;
  let url: string;
  if (api.isSwagger) {
    const schemes = listOf(operation.raw.schemes ?? root.schemes);
    const scheme =
      schemes.includes("http") && !schemes.includes("https") ? "http" : "https";
    url =
      (root.host ? `${scheme}://${textOf(root.host)}` : "") +
      (textOf(root.basePath) || "/");
  } else {
    const [first] = [operation.raw, operation.shared, root].flatMap(
      ({ servers }) => listOf(servers),
    );
    const server = api.get(first);
    url = (textOf(server.url) || "/").replace(
      /\{([^}]*)\}/g,
      (whole, name: string) =>
        textOf(api.get(api.get(server.variables)[name]).default) || whole,
    );
  }
  const whole = url.replace(/^\/\//, publishedAt ? "//" : "https://");
  if (whole.includes("{") || !URL.canParse(whole, publishedAt))
    return undefined;
  const { origin, pathname } = new URL(whole, publishedAt);
  return /^https?:/.test(origin)
    ? origin + pathname.replace(/\/+$/, "")
    : undefined;
}

export interface Access {
  auth: Credential[][];
  /** The parameters that are no credentials, and so are the model's to fill. */
  parameters: Parameter[];
  /** Likewise without its credentials. */
  body: Body | undefined;
}

/** An operation's credentials, whether it declares them as security or as parameters. */
export function accessOf(
  api: Api,
  operation: Operation,
  service: string,
  all: Parameter[],
  offered: Body | undefined,
): Access {
  const schemes = schemesOf(api, service);
  const wanted = listOf(operation.raw.security ?? api.root.security).map(
    (each) => Object.keys(api.get(each)),
  );
  const usable = wanted
    .filter((names) => names.every((name) => schemes.get(name)))
    .map((names) => names.flatMap((name) => schemes.get(name) ?? []));
  if (wanted.length > 0 && usable.length === 0) {
    const problem = wanted.flat().every((name) => schemes.has(name))
      ? "is not bearer, basic, an API key or OAuth2"
      : "is not defined";
    throw new Unservable(
      `Its security (${wanted.flat().map(quote).join(", ")}) ${problem}.`,
    );
  }

  let auth = usable.length > 0 ? usable : [[]];
  /** Gives a field to the environment if it is a credential, and says whether it was. */
  const claim = (field: Field, isRequired: boolean): boolean => {
    const { name, place } = field;
    const carries = (credential: Credential | undefined): boolean =>
      credential !== undefined &&
      (credential.name ?? "authorization").toLowerCase() ===
        name.toLowerCase() &&
      (credential.name ? credential.scheme : "header") === place;
    if (auth.flat().some(carries)) return true;
    const declared = [...schemes.values()].find(carries);
    const own = secretOf(field, service);
    const twin = usable.flat().find((each) => each.name === name);
    const credential =
      declared ??
      (own && {
        scheme: place as "header",
        name,
        env: (place === "body" && twin?.env) || variableName(service, own),
      });
    if (!credential) return false;
    auth = withCredential(auth, credential, isRequired);
    return true;
  };
  const parameters = all.filter(({ name, place, isRequired, schema }) => {
    const description = textOf(
      schema.description ?? api.get(listOf(schema.allOf)[0]).description,
    );
    return (
      !/^(header|query|cookie)$/.test(place) ||
      !claim({ name, place, description }, isRequired)
    );
  });
  const { properties = {}, required } = offered?.node ?? {};
  const secrets = Object.entries(properties)
    .filter(
      ([name, { description = "", readOnly }]) =>
        !readOnly &&
        claim(
          { name, place: "body", description },
          required?.includes(name) ?? false,
        ),
    )
    .map(([name]) => name);
  const body =
    offered && secrets.length > 0
      ? { ...offered, node: without(offered.node, secrets) }
      : offered;
  const distinct = [
    ...new Map(auth.map((choice) => [JSON.stringify(choice), choice])).values(),
  ];
  // Going without comes last, or it would always win.
  const ordered = distinct.sort(
    (a, b) => Number(a.length === 0) - Number(b.length === 0),
  );
  return { auth: ordered[0]?.length ? ordered : [], parameters, body };
}

function withCredential(
  auth: Credential[][],
  credential: Credential,
  isRequired: boolean,
): Credential[][] {
  const withIt = auth.map((choice) => [...choice, credential]);
  if (isRequired) return withIt;
  const others = auth.filter(
    (choice) => !choice.some(({ env }) => env === credential.env),
  );
  // Each optional one doubles the alternatives, so there is a bound.
  return auth.length < 16 ? [...withIt, ...others] : auth;
}

function without(node: SchemaNode, keys: string[]): SchemaNode {
  const left = Object.entries(node.properties ?? {}).filter(
    ([key]) => !keys.includes(key),
  );
  return {
    ...node,
    properties: Object.fromEntries(left),
    required: node.required?.filter((key) => !keys.includes(key)),
    additionalProperties:
      node.additionalProperties ?? (left.length > 0 ? undefined : false),
  };
}

/** The `env` of a tool: a variable is required when every alternative needs it. */
export function variablesOf(auth: Credential[][]): string[] {
  const names = auth
    .flat()
    .flatMap(({ env, passwordEnv }) => [
      auth.every((choice) => choice.some((each) => each.env === env))
        ? env
        : `${env}?`,
      ...(passwordEnv ? [`${passwordEnv}?`] : []),
    ]);
  return [...new Set(names)];
}

function schemesOf(
  api: Api,
  service: string,
): Map<string, Credential | undefined> {
  const { securityDefinitions, components } = api.root;
  const all = Object.entries(
    api.get(securityDefinitions ?? api.get(components).securitySchemes),
  ).map(([id, raw]) => [id, api.get(raw)] as const);
  const hasSeveralKeys =
    all.filter(([, { type }]) => type === "apiKey").length > 1;
  const credentialOf = (id: string, raw: Raw): Credential | undefined => {
    const kind = textOf(
      raw.type === "http" ? raw.scheme : raw.type,
    ).toLowerCase();
    if (/^(bearer|oauth2|openidconnect)$/.test(kind))
      return { scheme: "bearer", env: variableName(service, "token") };
    if (kind === "basic") {
      return {
        scheme: "basic",
        env: variableName(service, "username"),
        passwordEnv: variableName(service, "password"),
      };
    }
    if (kind !== "apikey" || !/^(header|query|cookie)$/.test(textOf(raw.in)))
      return undefined;
    return {
      scheme: raw.in as "header",
      name: textOf(raw.name),
      env: variableName(service, hasSeveralKeys ? id : "api_key"),
    };
  };
  return new Map(all.map(([id, raw]) => [id, credentialOf(id, raw)]));
}
