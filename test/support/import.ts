import { createServer } from "node:http";
import { join } from "node:path";
import js from "@eslint/js";
import { ESLint } from "eslint";
import tseslint from "typescript-eslint";
import { onTestFinished } from "vitest";
import { add } from "../../src/commands/add.js";
import { importApi } from "../../src/commands/import.js";
import { UserError } from "../../src/util/errors.js";
import { node, REPO } from "./project.js";

export const AWKWARD =
  'A user\'s "open" <orders> & `notes` in C:\\tmp, ${x} */ {{y}} $& 注文 \u2028 📦';

async function outcomeOf(running) {
  try {
    const outcome = await running;
    return { ...outcome, status: 0, notes: outcome.warnings.join("\n") };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { code, message, hint, exitCode } = error;
    return { status: exitCode, code, message, hint };
  }
}

/** Runs `import` in this process. A refusal comes back with its exit code. */
export function importTo(project, options = { all: true }) {
  return outcomeOf(
    importApi({ source: "api.json", cwd: project.root, ...options }),
  );
}

/** Runs `add --spec` on this content. */
export function addSpec(project, content, options = {}) {
  project.write("spec.yaml", content);
  return outcomeOf(add({ spec: "spec.yaml", cwd: project.root, ...options }));
}

/** The generated tools, loaded and keyed by name. */
export async function loadTools(project, { tools }) {
  const loaded = {};
  for (const { name, file, identifier } of tools)
    loaded[name] = (await import(project.path(file)))[identifier];
  return loaded;
}

export function openApi(paths, more = {}) {
  return {
    openapi: "3.0.3",
    info: { title: "The Shop API", version: "1" },
    servers: [{ url: "https://shop.invalid/v1" }],
    paths,
    ...more,
  };
}

export const string = { type: "string" };
export const integer = { type: "integer" };
export const listOf = (items) => ({ type: "array", items });
export const object = (properties, required) => ({
  type: "object",
  properties,
  required,
});
export const json = (schema) => ({
  content: { "application/json": { schema } },
});
export const param = (place, name, schema = string, more = {}) => ({
  in: place,
  name,
  schema,
  ...more,
});

/** A loopback server for one test. `answer` returns `[status, body, headers]`, or nothing to hang. */
export async function serve(answer = () => [200, {}]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    let body = "";
    for await (const chunk of request) body += chunk;
    const { method, url, headers } = request;
    const query = new URL(url, "http://loopback").searchParams;
    requests.push({ method, url, headers, body, query });
    const [status, content, sent] =
      answer(requests.at(-1), requests.length, response) ?? [];
    if (!status) return;
    response.writeHead(status, sent);
    response.end(
      typeof content === "string" || Buffer.isBuffer(content)
        ? content
        : JSON.stringify(content),
    );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** What the recommended rules of ESLint and Biome say of a project's tools. */
export async function lint(project) {
  project.write("biome.json", { formatter: { enabled: false } });
  const eslint = new ESLint({
    cwd: project.root,
    overrideConfigFile: true,
    overrideConfig: [js.configs.recommended, ...tseslint.configs.recommended],
  });
  const results = await eslint.lintFiles("src/tools");
  const bin = join(REPO, "node_modules/@biomejs/biome/bin/biome");
  const biome = await node([bin, "lint", "--error-on-warnings", "src/tools"], {
    cwd: project.root,
  });
  return [
    ...results.flatMap(({ messages, filePath }) =>
      messages.map(({ message }) => `${filePath}: ${message}`),
    ),
    ...(biome.status === 0 ? [] : [biome.stderr]),
  ];
}
