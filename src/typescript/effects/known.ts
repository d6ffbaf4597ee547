import type { Effect } from "../../model/effects.js";

type Kind = Effect["kind"];

/** Calls that act, by the package that they come from. Each pattern is tested on the last name called. */
export interface Library extends Partial<Record<Kind, RegExp>> {
  modules: RegExp;
}

export const LIBRARIES: Library[] = [
  {
    modules:
      /^((graceful-)?fs(-extra|\/promises)?|Deno|Bun|rimraf|del|write-file-atomic)$/,
    deletes:
      /^(rm|rmdir|unlink|remove|emptyDir|f?truncate|rimraf|deleteAsync)(Sync)?$/,
    writes:
      /^(write(Text)?File|writeJson|writeJSON|output(File|Json)|appendFile|createWriteStream|rename|move|copy(File)?|cp|ch(mod|own)|(sym)?link)(Sync)?$/,
  },
  {
    modules: /^(child_process|execa|cross-spawn|zx|shelljs|tinyexec|Bun|Deno)$/,
    executes: /^(exec(File|a\w*)?|spawn|fork|Command|x|\$)(Sync)?$/,
  },
];

/** Text that acts when a database or an API is sent it. */
export const STATEMENTS: [Kind, RegExp][] = [
  [
    "deletes",
    /(?:^|[;()])\s*(delete\s+from|truncate|drop\s+(?:table|database|schema|index|view))\s/i,
  ],
  [
    "writes",
    /(?:^|[;()])\s*(insert\s+(?:or\s+\w+\s+)?into|replace\s+into|merge\s+into|update(?=\s+\S+\s+set\s)|alter\s+table|create\s+(?:table|index|view)(?!\s+if\s+not))\s/i,
  ],
  ["writes", /^\s*(mutation)\s*\w*\s*[({]/],
];

export const SENDS_STATEMENT =
  /query|exec|sql|graphql|^(run|all|get|prepare|raw|unsafe|request|mutate|none|one|any)$/i;

export const HTTP_METHODS: Partial<Record<string, Kind>> = {
  DELETE: "deletes",
  PUT: "writes",
  PATCH: "writes",
};

export const SENDS_REQUEST =
  /fetch|request|axios|^(got|ky|ajax|open)$|api|http/i;

/** The words of what is kept for the server's own sake. */
export const INCIDENTAL =
  /\b(logs?|logger|logging|caches?|cached|metrics?|telemetry|analytics|te?mp|temporary|tmpdir|mkdtemp)\b/;
