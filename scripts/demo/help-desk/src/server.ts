import { McpServer } from "@modelcontextprotocol/server";
import { registerGetTicket } from "./tools/get-ticket.js";

export const server = new McpServer({ name: "help-desk", version: "1.0.0" });

registerGetTicket(server);
