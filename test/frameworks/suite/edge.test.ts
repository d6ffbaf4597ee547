import { AsyncLocalStorage } from "node:async_hooks";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, it } from "vitest";

/** Bundles for a platform whose only Node module is `node:async_hooks`. */
async function bundle(contents) {
  const { outputFiles, metafile } = await build({
    stdin: {
      contents,
      resolveDir: fileURLToPath(new URL("../references", import.meta.url)),
    },
    bundle: true,
    write: false,
    metafile: true,
    platform: "browser",
    conditions: ["edge-light", "worker"],
    external: ["node:async_hooks"],
    format: "cjs",
  });
  const [{ imports }] = Object.values(metafile.outputs);
  return {
    code: outputFiles[0].text,
    imports: new Set(imports.map(({ path }) => path)),
  };
}

it.each(["ai-sdk", "langchain"])(
  "%s bundles for an edge runtime",
  async (name) => {
    const { imports } = await bundle(
      `export * from "./index.js"; export * from "./${name}.js";`,
    );
    expect([...imports]).toEqual(["node:async_hooks"]);
  },
);

it("the runtime runs a call with web globals alone", async () => {
  const { code } = await bundle(`
    import { z } from "zod";
    import { defineTool } from "./index.js";
    import { markdown } from "./markdown.js";
    import { offsetPage, offsetPaging } from "./paging.js";
    import { createRegistry } from "./registry.js";
    const tool = defineTool({
      name: "note_list",
      inputSchema: z.object({ offset: z.int(), limit: z.int() }),
      paging: offsetPaging,
      format: markdown,
      env: ["KEY?"],
      timeoutMs: 60000,
      call: (input) => offsetPage(input, ["x".repeat(20000)]),
    });
    export const result = createRegistry([tool]).run("note_list", { offset: "0", limit: 5 });
  `);
  const module = {};
  const require = () => ({ AsyncLocalStorage });
  runInNewContext(code, {
    module,
    require,
    AbortController,
    setTimeout,
    clearTimeout,
  });
  expect((await module.exports.result).text).toContain("too large and was cut");
});
