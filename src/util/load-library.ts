import { createRequire } from "node:module";

// Set by the build, which gives each library a file of its own.
declare const LIBRARY_FILES: Record<string, string> | undefined;

interface Libraries {
  "js-yaml": typeof import("js-yaml");
  "@yarnpkg/parsers": typeof import("@yarnpkg/parsers");
}

/** Loads a library on first use, for code that cannot wait for an `import()`. */
export function loadLibrary<Name extends keyof Libraries>(
  name: Name,
): Libraries[Name] {
  const file = typeof LIBRARY_FILES === "object" && LIBRARY_FILES[name];
  return createRequire(import.meta.url)(file || name) as Libraries[Name];
}
