import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { loadTickets } from "../tickets.js";

export function registerGetTicket(server: McpServer): void {
  server.registerTool(
    "desk_get_ticket",
    {
      description: "Get one ticket, with its subject and status, by number.",
      inputSchema: z.object({ id: z.number().describe("The ticket's number") }),
      annotations: { readOnlyHint: true },
    },
    async ({ id }) => {
      const ticket = loadTickets().find((each) => each.id === id) ?? null;
      return { content: [{ type: "text", text: JSON.stringify(ticket) }] };
    },
  );
}
