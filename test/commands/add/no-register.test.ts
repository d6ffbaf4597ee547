import { expect, it } from "vitest";
import { addTo, SERVER } from "../../support/add.js";
import { makeProject } from "../../support/project.js";

const FILES = {
  "src/tools/shop-get-order.ts": `import { z } from "zod";

export const shopGetOrder = {
  name: "shop_get_order",
  description: "Get one order.",
  inputSchema: z.object({ id: z.string() }),
  handler: async () => ({ content: [] }),
};
`,
  "src/server.ts": `import { shopGetOrder } from "./tools/shop-get-order.js";
${SERVER}
const tools = [shopGetOrder];
for (const tool of tools) server.registerTool(tool.name, tool, tool.handler);
`,
};

it.each([
  [{ form: "guarded" }, "registerMcpTool(server, shopGetCartTool)"],
  [{ like: "shop_get_order" }, "To register the new tool"],
])(
  "a repeated --no-register says again what to add: %j",
  async (form, advice) => {
    const project = makeProject(FILES);
    const options = { ...form, register: false, test: false };
    const first = await addTo(project, "shop_get_cart", options);
    const again = await addTo(project, "shop_get_cart", options);
    expect(first.notes).toContain(advice);
    expect(again.paths).toEqual([]);
    expect(again.notes).toContain(advice);
  },
);
