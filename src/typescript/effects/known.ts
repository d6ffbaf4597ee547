import { builtinModules } from "node:module";
import type { Effect } from "../../model/effects.js";

type Kind = Effect["kind"];

/** For each kind of effect, the text that shows it. The first that matches decides. */
export type Signs = Partial<Record<Kind, RegExp>>;

/** Matches the whole of any of these patterns, which are set apart by spaces. */
function oneOf(list: string, before = "", after = ""): RegExp {
  return new RegExp(
    `^${before}(?:${list.trim().split(/\s+/).join("|")})${after}$`,
  );
}

/** Functions that act, by their module or global, and their name. */
export const LIBRARIES: { modules: RegExp; signs: Signs }[] = [
  {
    modules: oneOf(
      `(graceful-)?fs fs-extra fs/promises Deno Bun rimraf del write-file-atomic`,
    ),
    signs: {
      deletes: oneOf(
        `rm rmdir unlink remove emptyDir truncate rimraf del deleteAsync`,
        "",
        "(Sync)?",
      ),
      writes: oneOf(
        `write(Text)?File (write|output)(Json|JSON) outputFile appendFile createWriteStream
         write-file-atomic rename move copy(File)? cp chmod chown (sym)?link`,
        "",
        "(Sync)?",
      ),
    },
  },
  { modules: /^Bun$/, signs: { writes: /^write$/ } },
  {
    modules: oneOf(
      `child_process execa cross-spawn zx shelljs tinyexec Bun Deno`,
    ),
    signs: {
      executes: oneOf(
        `exec(File|a\\w*)? (cross-)?spawn fork Command x \\$`,
        "",
        "(Sync)?",
      ),
    },
  },
  {
    modules: oneOf(`ioredis redis @upstash/redis @vercel/kv`),
    signs: {
      deletes: /^([hx]?del|unlink|[lsz]rem|flush(db|all))$/i,
      // A key that expires is a cache's.
      writes: /^(h?m?set|[lr]push|[sxz]add)$/i,
    },
  },
  {
    modules: /^simple-git$/,
    signs: {
      writes: oneOf(
        `add commit push pull merge rebase reset checkout\\w* stash`,
      ),
    },
  },
  { modules: /^nodemailer$/, signs: { writes: /^sendMail$/ } },
];

/** Of these, the file that changes is the second argument. */
export const TAKES_DESTINATION = /^(rename|move|copy|cp|(sym)?link)/;

/** Readers make their own folders too, so this counts only in the handler itself, as its one effect. */
export const MAKES_FOLDER = /^mkdir(Sync)?$/;

/** The methods of ORMs, drivers and API clients, as words: `findOneAndDelete` is "find one and delete". */
export const CLIENT_METHODS: Signs = {
  deletes: oneOf(
    `delete del destroy drop remove truncate purge trash`,
    "(batch |bulk |find .* and )?",
    "( .*)?",
  ),
  writes: oneOf(
    `insert upsert update put patch modify rename replace save create add upload cancel archive
     merge move publish assign install uninstall terminate send post.message bulk.write`,
    "(batch |bulk |find .* and )?",
    "( .*)?",
  ),
};

/** Such a method is a reader's where it, or what it is called on, has one of these words. */
export const PASSING = new RegExp(
  `\\b(${`completion embedding response transcription speech prediction client connection context page browser
     token url stream reader transport query search job report listener handler event.listener header cookie
     progress notification request command tag style script worker process socket ws pool`
    .trim()
    .split(/\s+/)
    .join("|")})s?$`,
);

/** Packages whose `create` and `update` change nothing that lasts. */
export const NOT_CLIENTS = new RegExp(
  `^(${builtinModules.join("|")})$|openai|anthropic|groq|mistral|cohere|genai|generative-ai|ollama|^ai$|@ai-sdk|langchain|modelcontextprotocol|fastmcp|puppeteer|playwright|cheerio|jsdom|sharp|zod|lodash|sentry|opentelemetry|cache|pdf|zip`,
);

export const HTTP_METHODS: Signs = {
  deletes: /^(delete)(?: \/.*)?$/i,
  writes: /^(put|patch)(?: \/.*)?$/i,
};

/** Calls that may be given a method, as an argument or an option. */
export const SENDS_REQUEST =
  /fetch|request|axios|api|http|\b(got|ky|ajax|open|call|send)$/i;

/** What a database or a GraphQL API is sent. */
export const STATEMENTS: Signs = {
  deletes:
    /(?:^|[;()])\s*(delete\s+from|truncate|drop\s+(?:table|database|schema|index|view))\s(?!\s*[(,)])/i,
  writes:
    /(?:^|[;()])\s*(insert\s+(?:or\s+\w+\s+)?into|(?:replace|merge)\s+into|update(?=\s+\S+(?:\s+\w+){0,2}?\s+set\s)|alter\s+table|create\s+(?:table|index|view|database)(?!\s+if\s+not)|mutation(?=\s*\w*\s*[({]))\b/i,
};

export const SENDS_STATEMENT =
  /query|exec|sql|graphql|^(run|prepare|raw|unsafe|request|mutate|none|one|any|batch)$/i;

/** A child process's command line. Any other only `executes`. */
export const COMMANDS: Signs = {
  deletes:
    /^(rm|rmdir|git (?:rm|clean)|(?:kubectl|helm) (?:delete|uninstall)|docker rmi?)(?= )(?!.*dry-run)/,
  writes:
    /^(mv|git (?:add|commit|push|merge|rebase|reset)|kubectl (?:apply|patch|scale))(?= |$)(?!.*dry-run)/,
};

/** What a server keeps for its own sake. */
export const INCIDENTAL =
  /\b(logger|logging|caches?|cached|metrics?|telemetry|analytics|te?mp|temporary|tmpdir|mkdtemp)\b/;

/** The same, but for a call that names its deletion: a tool may manage a service's logs or tokens. */
export const BOOKKEEPING =
  /\b(logs?|audit|track|usage|tokens?|credentials?|o?auth|lock)\b/;

/** Functions that do their work on first use, for whichever tool comes first. */
export const SETS_UP =
  /^(ensure|init|initiali[sz]e|setup|bootstrap|migrate|connect|authenticate|login)\b/;
