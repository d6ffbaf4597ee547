import type { Packages } from "../project/packages.js";
import type { FrameworkId } from "../spec/choices.js";
import type { Framework, FrameworkPackage } from "./framework.js";

export const FRAMEWORKS: Record<FrameworkId, Framework> = {
  plain: {
    id: "plain",
    label: "Plain (your own agent loop)",
    packages: [],
    finder: "plain",
    usualEntry: "TOOL",
    approval:
      "it is refused until you pass approve(tool, input) to run() or createRegistry().",
  },
  mcp: {
    id: "mcp",
    label: "MCP server",
    packages: [
      {
        name: "@modelcontextprotocol/server",
        least: "2.0.0",
        range: "^2.6.0",
        adapter: "mcp.v2.ts",
        registryTemplate: "server.mcp-v2.ts",
      },
      {
        name: "@modelcontextprotocol/sdk",
        least: "1.24.0",
        range: "^1.32.0",
        adapter: "mcp.v1.ts",
        registryTemplate: "server.mcp-v1.ts",
      },
    ],
    finder: "mcp",
    wrapper: "registerMcpTool",
    usualEntry: "registerMcpTool(server, TOOL);",
    destructiveOptions: 'approval: "host"',
    approval:
      'approval: "host" trusts the MCP host to ask its user first. Remove it, and the server asks by elicitation or refuses.',
  },
};

/** The framework's package that code imports, or else that the project has. */
export function packageOf(
  framework: Framework,
  packages: Packages,
  importedAs?: string,
): FrameworkPackage | undefined {
  const choices = framework.packages;
  return (
    choices.find(
      ({ name }) => importedAs === name || importedAs?.startsWith(`${name}/`),
    ) ??
    choices.find(({ name }) => packages.declared(name) !== undefined) ??
    choices.find(({ name }) => packages.has(name)) ??
    choices[0]
  );
}

/** The frameworks that `package.json` names: a hint, where no code shows one. */
export function declaredFrameworks(packages: Packages): Framework[] {
  return Object.values(FRAMEWORKS).filter((framework) =>
    framework.packages.some(
      ({ name }) => packages.declared(name) !== undefined,
    ),
  );
}
