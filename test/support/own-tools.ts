import { MCP1 } from "./add.js";
import { makeProject } from "./project.js";

const HELPER = `${MCP1}
import type { z } from "zod";

export interface Session { user?: string }
export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  scope: string;
  mutates: boolean;
  beta?: boolean;
  schema: Shape;
  handler(input: z.infer<z.ZodObject<Shape>>, session: Session): Promise<string>;
}
export const defineShopTool = <Shape extends z.ZodRawShape>(tool: Tool<Shape>) => tool as Tool;
export function requireUser(session: Session): void {
  if (!session.user) throw new Error("Sign in.");
}
export function mount(server: McpServer, tools: Tool[]): void {
  for (const tool of tools) {
    server.registerTool(
      tool.name,
      { description: tool.description, inputSchema: tool.schema },
      async (input) => ({ content: [{ type: "text", text: await tool.handler(input, {}) }] }),
    );
  }
}
`;

const camel = (name) =>
  name.replace(/_(.)/g, (_all, first) => first.toUpperCase());
export const fileOf = (name) => `src/tools/${name.replaceAll("_", "-")}.ts`;

function toolFile(
  name,
  {
    scope = "orders",
    mutates = false,
    guard = mutates && "requireUser(session);",
    more = "",
  },
) {
  return `import { z } from "zod";
import { defineShopTool${guard ? ", requireUser" : ""} } from "../helper.js";

export const ${camel(name)} = defineShopTool({
  name: "${name}",
  description: "What ${name} does, at some length.",
  scope: "${scope}",
  mutates: ${mutates},${more}
  schema: { key: z.string() },
  handler: async ({ key }${guard ? ", session" : ""}) => {
    ${guard || ""}
    const response = await fetch(\`http://shop.invalid/\${key}\`);
    return response.text();
  },
});
`;
}

export const USUAL = {
  get_order: {},
  get_cart: { more: "\n  beta: true," },
  delete_order: { mutates: true },
  delete_cart: { mutates: true },
};

/** A server whose tools are made with its own helper, a file each. */
export function ownHelper(tools = USUAL, files = {}) {
  const names = Object.keys(tools);
  return makeProject(
    {
      "src/helper.ts": HELPER,
      "src/server.ts": `${MCP1}
import { mount } from "./helper.js";
${names.map((name) => `import { ${camel(name)} } from ".${fileOf(name).slice(3, -2)}js";\n`).join("")}
const tools = [
${names.map((name) => `  ${camel(name)},\n`).join("")}];

export const server = new McpServer({ name: "shop", version: "1" });
mount(server, tools);
`,
      ...Object.fromEntries(
        names.map((name) => [fileOf(name), toolFile(name, tools[name])]),
      ),
      ...files,
    },
    { dependencies: { "@modelcontextprotocol/sdk": "^1.32.0" } },
  );
}
