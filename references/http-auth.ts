import { refusal } from "./errors.js";
import type { Env } from "./types.js";

/** Where a secret goes, and the variable in the tool's `env` that holds it. */
export type Credential =
  | { scheme: "bearer"; env: string }
  | { scheme: "basic"; env: string; passwordEnv: string }
  | {
      scheme: "header" | "query" | "cookie" | "body";
      name: string;
      env: string;
    };

/** The first whose variables are there is used. A list is used whole; an empty one always fits. */
export type Auth = readonly (Credential | readonly Credential[])[];

export interface Credentials {
  header: Record<string, string>;
  query: Record<string, string>;
  cookie: Record<string, string>;
  body: Record<string, string>;
  /** The variables that were used. */
  names: string[];
  /** Takes the secrets out of what a server sent back. */
  redact(text: string, shortest: number): string;
}

export const REDACTED = "[redacted]";

export function credentialsFor(auth: Auth | undefined, env: Env): Credentials {
  const choices = (auth ?? [[]]).map((choice) => [choice].flat());
  const chosen = choices.find((all) => all.every((each) => env[each.env]));
  if (!chosen) {
    const wanted = choices.map((all) =>
      all.map((each) => each.env).join(" and "),
    );
    const message = `Not set: ${wanted.join(", or ")}. Nothing was done. Ask the user to set it in the tool's environment, never in the chat.`;
    throw refusal("missing_env", message);
  }

  const places: Pick<Credentials, "header" | "query" | "cookie" | "body"> = {
    header: {},
    query: {},
    cookie: {},
    body: {},
  };
  const secrets: string[] = [];
  for (const credential of chosen) {
    const value = env[credential.env]?.trim() ?? "";
    if (credential.scheme === "basic") {
      const password = env[credential.passwordEnv] ?? "";
      const encoded = base64(`${value}:${password}`);
      places.header["Authorization"] = `Basic ${encoded}`;
      // With no password, the user name is the key.
      secrets.push(encoded, password || value);
      continue;
    }
    if (credential.scheme === "bearer") {
      places.header["Authorization"] = `Bearer ${value}`;
    } else {
      places[credential.scheme][credential.name] = value;
    }
    // A scheme's word may stand before it, as in "Bot abc" or "Token token=abc".
    secrets.push(value, value.replace(/^\S+ +(\w+=(?=[^=]))?/, ""));
  }
  const names = chosen.flatMap((each) =>
    each.scheme === "basic" ? [each.env, each.passwordEnv] : [each.env],
  );
  return {
    ...places,
    names: Array.from(new Set(names)),
    redact: (text, shortest) =>
      Array.from(new Set(secrets))
        .filter((secret) => secret.length >= shortest)
        .reduce((rest, each) => rest.replace(spellings(each), REDACTED), text),
  };
}

function base64(text: string): string {
  const bytes = new TextEncoder().encode(text);
  return btoa(String.fromCharCode(...Array.from(bytes)));
}

/** Matches a secret, its base64 or its hex, with any of its characters escaped. */
function spellings(secret: string): RegExp {
  // Base64 differs by where the secret starts, and its ends mix with the neighbours.
  const inner = [0, 1, 2].map((shift) =>
    base64(" ".repeat(shift) + secret)
      .replace(/.=+$/, "")
      .slice(shift && shift + 1),
  );
  const encoded = [base64(secret), ...inner]
    .filter((form) => form.length >= 8)
    .flatMap((form) => [form, form.replace(/\+/g, "-").replace(/\//g, "_")]);
  const forms = Array.from(new Set([secret, ...encoded]), (form) =>
    Array.from(form, escapes).join(""),
  );
  const bytes = Array.from(new TextEncoder().encode(secret), (byte) =>
    hex(byte, 2),
  );
  return new RegExp([...forms, bytes.join("")].join("|"), "gi");
}

/** A character as itself, or as JSON, a URL or HTML escapes it, perhaps repeatedly. */
function escapes(character: string): string {
  const point = character.codePointAt(0) ?? 0;
  const units = character.split("").map((unit) => hex(unit.charCodeAt(0), 4));
  const bytes = Array.from(new TextEncoder().encode(character));
  const itself = units.map((unit) => `\\u${unit}`).join("");
  const ways = [
    units.map((unit) => `\\\\{1,8}u${unit}`).join(""),
    bytes.map((byte) => `(?:%(?:25){0,3}|\\\\{1,8}x)${hex(byte, 2)}`).join(""),
    `&#(?:0*${point}|x0*${hex(point, 1)});`,
    /\w/.test(character) ? itself : `&[a-z]{2,6};|\\\\{0,7}${itself}`,
    // A form writes a space as a plus, and reads a plus as a space.
    ...(/[ +]/.test(character) ? ["[ +]|%20"] : []),
  ];
  return `(?:${ways.join("|")})`;
}

function hex(code: number, width: number): string {
  return code.toString(16).padStart(width, "0");
}
