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
      const bytes = new TextEncoder().encode(`${value}:${password}`);
      const encoded = btoa(String.fromCharCode(...Array.from(bytes)));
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
    secrets.push(value, value.replace(/^(bearer|token|basic) /i, ""));
  }
  return {
    ...places,
    names: chosen.flatMap((each) =>
      each.scheme === "basic" ? [each.env, each.passwordEnv] : [each.env],
    ),
    redact: (text, shortest) =>
      secrets
        .filter((secret) => secret.length >= shortest)
        .flatMap(spellings)
        .reduce((rest, secret) => rest.split(secret).join("[redacted]"), text),
  };
}

function spellings(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const slashesEscaped = inJson.replace(/\//g, "\\/");
  return [secret, encodeURIComponent(secret), inJson, slashesEscaped];
}
