import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function writeAll(root: string, files: Record<string, string>): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** A small MCP server. The markers are for plop and hygen, which need them. */
export function makeServer(
  root: string,
  modules: string,
  extraFiles = 0,
): string {
  const manifest = {
    type: "module",
    dependencies: { "@modelcontextprotocol/sdk": "^1.32.0", zod: "^4.6.0" },
    devDependencies: { vitest: "^4.1.0" },
  };
  const filler = Array.from({ length: extraFiles }, (_, at) => [
    `src/area${at % 100}/part-${at}.ts`,
    `import { value${at + 1} } from "../area${(at + 1) % 100}/part-${at + 1}.js";\n\n` +
      Array.from(
        { length: 20 },
        (_line, n) =>
          `export function step${n}(x: number): number {\n  return x + value${at + 1} * ${n};\n}\n`,
      ).join("\n"),
  ]);
  writeAll(root, {
    ".git/HEAD": "",
    "package.json": JSON.stringify(manifest),
    "tsconfig.json":
      '{ "compilerOptions": { "module": "NodeNext", "strict": true } }',
    "src/server.ts": `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
// IMPORTS

const server = new McpServer({ name: "shop", version: "1.0.0" });

server.registerTool("shop_ping", {}, () => ({ content: [] }));
// TOOLS
`,
    ...Object.fromEntries(filler),
  });
  symlinkSync(modules, join(root, "node_modules"));
  return root;
}

/** A server's own tools, a file each, as `add --like` follows them. */
export function handWritten(count: number): Record<string, string> {
  const all = Array.from({ length: count }, (_, at) => at);
  const files = all.map((at) => [
    `src/tools/shop-get-item${at}.ts`,
    `import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

export function registerShopGetItem${at}(server: McpServer): void {
  server.registerTool(
    "shop_get_item${at}",
    {
      description: "Get item ${at} of the shop.",
      inputSchema: { symbol: z.string().describe("Its symbol") },
      annotations: { readOnlyHint: true },
    },
    async ({ symbol }) => {
      const response = await fetch(\`https://shop.example/items/\${symbol}\`);
      return { content: [{ type: "text", text: await response.text() }] };
    },
  );
}
`,
  ]);
  return {
    ...Object.fromEntries(files),
    "src/server.ts": serverOf(
      all.map((at) => ({
        id: `registerShopGetItem${at}`,
        file: `shop-get-item${at}`,
      })),
    ),
  };
}

const ACTIONS = [
  ["Get", "GET", "readOnlyHint: true"],
  ["List", "GET", "readOnlyHint: true"],
  ["Update", "PATCH", "readOnlyHint: false, destructiveHint: false"],
  ["Delete", "DELETE", "readOnlyHint: false, destructiveHint: true"],
] as const;

/** A server's own tools as `check` and `diff` meet them: they share schemas, a guard and a client, and half of them write. */
export function service(count: number): Record<string, string> {
  const tools = Array.from({ length: count }, (_, at) => {
    const [verb, method, hints] = ACTIONS[at % ACTIONS.length] ?? ACTIONS[0];
    const name = `shop_${verb.toLowerCase()}_item${at}`;
    const id = `registerShop${verb}Item${at}`;
    const text = `import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { request, requireScope, symbol } from "../shop.js";

export function ${id}(server: McpServer): void {
  server.registerTool(
    "${name}",
    {
      description: "${verb} item ${at} of the shop. It returns the item's name and price.",
      inputSchema: {
        symbol,
        limit: z.number().int().max(50).optional().describe("Most rows to give"),
      },
      annotations: { ${hints} },
    },
    async (input, extra) => {
      requireScope(extra.authInfo, "items");
      const text = await request("${method}", \`/items${at}/\${input.symbol}\`);
      return { content: [{ type: "text", text }] };
    },
  );
}
`;
    return { id, file: name.replaceAll("_", "-"), text };
  });
  return {
    ...Object.fromEntries(
      tools.map(({ file, text }) => [`src/tools/${file}.ts`, text]),
    ),
    "src/shop.ts": `import { z } from "zod";

export const symbol = z.string().min(1).describe("The item's symbol");

export function requireScope(auth: { scopes: string[] } | undefined, scope: string): void {
  if (!auth?.scopes.includes(scope)) throw new Error("Not allowed.");
}

export async function request(method: string, path: string): Promise<string> {
  const response = await fetch(\`https://shop.example\${path}\`, { method });
  return response.text();
}
`,
    "src/server.ts": serverOf(tools),
  };
}

function serverOf(tools: { id: string; file: string }[]): string {
  return [
    'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";',
    ...tools.map(
      ({ id, file }) => `import { ${id} } from "./tools/${file}.js";`,
    ),
    '\nconst server = new McpServer({ name: "shop", version: "1.0.0" });\n',
    ...tools.map(({ id }) => `${id}(server);`),
    "",
  ].join("\n");
}

const tool = (name: string, id: string): string => `import { z } from "zod";

export const ${id} = {
  name: "${name}",
  description: "Get one thing.",
  inputSchema: z.object({ symbol: z.string() }),
};
`;

const test = (
  name: string,
  id: string,
): string => `import { expect, it } from "vitest";
import { ${id} } from "./${name}.js";

it("has its name", () => expect(${id}.name).toBe("${name}"));
`;

const importLine = (name: string, id: string): string =>
  `import { ${id} } from "./tools/${name}.js";`;
const entryLine = (id: string): string => `register(server, ${id});`;

/** The same job for plop: a tool, its test, an import and an entry. */
export function plopFiles(): Record<string, string> {
  const [name, id] = ["{{name}}", "{{camelCase name}}Tool"];
  const actions = [
    { type: "add", path: `src/tools/${name}.ts`, template: tool(name, id) },
    {
      type: "add",
      path: `src/tools/${name}.test.ts`,
      template: test(name, id),
    },
    {
      type: "append",
      path: "src/server.ts",
      pattern: "// IMPORTS",
      template: importLine(name, id),
    },
    {
      type: "append",
      path: "src/server.ts",
      pattern: "// TOOLS",
      template: entryLine(id),
    },
  ];
  const generator = {
    prompts: [{ type: "input", name: "name", message: "Name" }],
    actions,
  };
  return {
    "plopfile.js": `export default (plop) => plop.setGenerator("tool", ${JSON.stringify(generator)});\n`,
  };
}

/** And for hygen. */
export function hygenFiles(): Record<string, string> {
  const [name, id] = ["<%= name %>", "<%= h.changeCase.camel(name) %>Tool"];
  const inject = (marker: string): string =>
    `---\nto: src/server.ts\ninject: true\nafter: ${marker}\n---\n`;
  return {
    "_templates/tool/new/tool.t": `---\nto: src/tools/${name}.ts\n---\n${tool(name, id)}`,
    "_templates/tool/new/test.t": `---\nto: src/tools/${name}.test.ts\n---\n${test(name, id)}`,
    "_templates/tool/new/import.t": inject("IMPORTS") + importLine(name, id),
    "_templates/tool/new/entry.t": inject("TOOLS") + entryLine(id),
  };
}

/** A spec file's list of tools. */
export function toolList(count: number): string {
  const tools = Array.from({ length: count }, (_, at) => ({
    name: `shop_get_item${at}`,
    description: `Get item ${at} of the shop. It returns the item's name and price.`,
    inputSchema: {
      type: "object",
      properties: { symbol: { type: "string", description: "Its symbol" } },
      required: ["symbol"],
    },
  }));
  return JSON.stringify(tools);
}

export function openApi(operations: number): string {
  const item = {
    type: "object",
    properties: { id: { type: "string" }, price: { type: "number" } },
  };
  const paths = Array.from({ length: operations }, (_, at) => [
    `/items${at}/{id}`,
    {
      get: {
        operationId: `getItem${at}`,
        summary: `Get item ${at}.`,
        parameters: [
          {
            name: "id",
            in: "path",
            required: true,
            description: "Its id",
            schema: { type: "string" },
          },
        ],
        responses: {
          200: {
            description: "The item",
            content: {
              "application/json": {
                schema: { $ref: "#/components/schemas/Item" },
              },
            },
          },
        },
      },
    },
  ]);
  return JSON.stringify({
    openapi: "3.0.3",
    info: { title: "Shop", version: "1" },
    servers: [{ url: "https://shop.example" }],
    paths: Object.fromEntries(paths),
    components: { schemas: { Item: item } },
  });
}
