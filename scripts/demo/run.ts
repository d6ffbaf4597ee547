// Walks through the product on a copy of the help desk, and fails if a step ends otherwise than it says.
import { execFileSync, spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const CLI = resolve("dist/cli.js");

// Below the clone, the copy finds the clone's packages.
mkdirSync("demo", { recursive: true });
const cwd = mkdtempSync(join("demo", "help-desk-"));
cpSync("scripts/demo/help-desk", cwd, { recursive: true });
git("init");
commit("Start a help desk");

step("1. Read the tools of a small MCP server");
cli("list");

step("2. Turn two of its functions into tools");
cli(
  "add desk_search_tickets --yes --from src/tickets.ts#searchTickets --form repo",
);
cli(
  "add desk_delete_ticket --yes --from src/tickets.ts#deleteTicket --form guarded",
);
commit("Add two tools");

step("3. Call them from an MCP client, whose user says no to the delete");
const client = await connect();
await call("desk_search_tickets", { word: "printer", status: "open" });
await call("desk_delete_ticket", { id: 1 }, { isRefused: true });
await call("desk_get_ticket", { id: 1 });
await client.close();

step("4. Review a bad change: searching now drops the closed tickets");
const file = join(cwd, "src/tickets.ts");
const load = "  const tickets = loadTickets();\n";
const tidy =
  '  saveTickets(tickets.filter((each) => each.status === "open"));\n';
writeFileSync(file, readFileSync(file, "utf8").replace(load, load + tidy));
cli("diff HEAD", { status: 1 });

console.log(`\nThe project is in ${cwd}.`);

function step(title: string): void {
  console.log(`\n# ${title}`);
}

function cli(command: string, expected = { status: 0 }): void {
  console.log(`\n$ create-agent-tool ${command}`);
  const args = [CLI, ...command.split(" ")];
  const { status } = spawnSync(process.execPath, args, {
    cwd,
    stdio: "inherit",
  });
  if (status !== expected.status) throw new Error(`It exited with ${status}.`);
}

function git(...args: string[]): void {
  execFileSync("git", args, { cwd, stdio: "pipe" });
}

function commit(message: string): void {
  const author = ["-c", "user.name=demo", "-c", "user.email=demo@example.com"];
  git("add", ".");
  git(...author, "commit", "--no-gpg-sign", "--no-verify", "-m", message);
}

async function connect(): Promise<Client> {
  const made = new Client(
    { name: "demo", version: "1.0.0" },
    { capabilities: { elicitation: {} } },
  );
  made.setRequestHandler("elicitation/create", ({ params }) => {
    console.log(`? ${params.message.replaceAll("\n", "\n  ")}\n  No`);
    return { action: "decline" };
  });
  const args = ["--import=tsx", "src/main.ts"];
  await made.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd }),
  );
  return made;
}

async function call(
  name: string,
  input: Record<string, unknown>,
  { isRefused } = { isRefused: false },
): Promise<void> {
  console.log(`\n> ${name} ${JSON.stringify(input)}`);
  const { content, isError = false } = await client.callTool({
    name,
    arguments: input,
  });
  for (const part of content)
    if (part.type === "text") console.log(`< ${part.text}`);
  if (isError !== isRefused) throw new Error(`${name} ended otherwise.`);
}
