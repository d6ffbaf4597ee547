import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";

const USERS = [
  "src/**/*.ts",
  "node_modules/ts-morph/dist/ts-morph.js",
  "node_modules/@ts-morph/common/dist/ts-morph-common.js",
];

// We only parse. Each of these would bring the type checker or the emitter.
const UNUSED =
  /^(createLanguageService|createProgram|createPrinter|getPreEmitDiagnostics|transform)$/;

// These register themselves as they load, so they would never be shaken out.
const SELF_REGISTERING =
  /^\/\/ src\/(services\/(codefixes|refactors)|server)\//;

/** ts-morph's copy of TypeScript as an ES module, so that esbuild can drop what nobody names. */
export function shakeableTypeScript(source: string): string {
  const users = globSync(USERS).map((file) => readFileSync(file, "utf8"));
  const named = new Set(
    users.flatMap((text) =>
      [...text.matchAll(/\bts(?:__namespace)?\.(\w+)/g)].map(
        ([, name]) => name,
      ),
    ),
  );
  const [table = ""] =
    /^__export\(typescript_exports, \{[^]*?^\}\);/m.exec(source) ?? [];
  const exported = [...table.matchAll(/(\w+): \(\) => (\w+)/g)]
    .filter(([, name = ""]) => named.has(name) && !UNUSED.test(name))
    .map(([, name, local]) => `${local} as ${name}`);
  if (exported.length === 0)
    throw new Error("TypeScript's export table has changed its form.");

  const body = source
    .slice(
      source.indexOf("// src/compiler/corePublic.ts"),
      source.indexOf("// Annotate the CommonJS export names"),
    )
    .split(/^(?=\/\/ src\/)/m)
    .filter((section) => !SELF_REGISTERING.test(section))
    .join("")
    .replace(/^__export\(\w+, \{[^]*?^\}\);/gm, "");
  return `${body}\nexport { ${exported.join(", ")} };`;
}
