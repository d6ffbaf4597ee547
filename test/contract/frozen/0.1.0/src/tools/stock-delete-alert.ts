import { z } from "zod";
import { defineTool, notImplemented } from "./agent-tool/index.js";

const inputSchema = z.object({
  id: z.string().describe("The alert's id"),
});

export const stockDeleteAlertTool = defineTool({
  name: "stock_delete_alert",
  description: "Delete one price alert.",
  inputSchema,

  isReadOnly: false,
  isDestructive: true,
  isConcurrencySafe: false,
  maxResultChars: 10_000,

  checkPermissions() {
    // Return true for the calls that are allowed.
    return "Permission denied: this tool has no policy yet. Tell the user.";
  },

  call(input) {
    throw notImplemented(input);
  },
});
