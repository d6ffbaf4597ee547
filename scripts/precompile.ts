import { readdirSync, readFileSync } from "node:fs";
import type { Plugin } from "esbuild";
import Handlebars from "handlebars";
import { partFingerprint } from "../src/render/part-fingerprint.js";
import { COMPILE_OPTIONS } from "../src/render/placeholders.js";
import { allParts } from "../src/render/runtime.js";

/** Does at build time what two modules would work out anew in every run. */
export const precompile: Plugin = {
  name: "precompile",
  setup(bundler) {
    bundler.onLoad({ filter: /src.render.part-fingerprint\.ts$/ }, () => {
      const prints = Object.fromEntries(
        allParts().map((part) => [part, partFingerprint(part)]),
      );
      return {
        contents: `const prints = ${JSON.stringify(prints)};\nexport const partFingerprint = (part) => prints[part];`,
      };
    });
    bundler.onLoad({ filter: /src.render.compile-template\.ts$/ }, () => {
      const specs = readdirSync("templates").map((file) => {
        const spec = Handlebars.precompile(
          readFileSync(`templates/${file}`, "utf8"),
          COMPILE_OPTIONS,
        );
        return `${JSON.stringify(file.replace(/\.hbs$/, ""))}: ${String(spec)}`;
      });
      return {
        contents: `const specs = { ${specs.join(",")} };
          export const compileTemplate = (engine, name) => engine.template(specs[name]);`,
      };
    });
  },
};
