import { builtinModules } from "node:module";
import type { Effect } from "../../model/effects.js";

// The table of known effects. Names are matched as words: `findOneAndDelete` is "find one and delete".

/** For each kind of effect, the text that shows it. */
export type Signs = Partial<Record<Effect["kind"], RegExp>>;

/** Any one of these patterns, which are set apart by spaces. */
function any(list: string): string {
  return `(?:${list.trim().split(/\s+/).join("|")})`;
}

const named = (list: string): RegExp => new RegExp(`^${any(list)}(Sync)?$`);
const startingWith = (list: string): RegExp => new RegExp(`^${any(list)}\\b`);
const endingIn = (list: string): RegExp => new RegExp(`\\b${any(list)}$`);
const having = (list: string): RegExp => new RegExp(`\\b${any(list)}\\b`);

const FILE_SYSTEMS = `(graceful-)?fs fs-extra fs/promises Deno Bun rimraf del write-file-atomic`;

/** Functions that act, by their module or global, and their name. */
export const LIBRARIES: {
  modules: RegExp;
  signs: Signs;
  doubt?: "folder" | "settings";
}[] = [
  {
    modules: named(FILE_SYSTEMS),
    signs: {
      deletes: named(
        `rm rmdir unlink remove emptyDir truncate rimraf del deleteAsync`,
      ),
      writes: named(
        `write(Text)?File (write|output)(Json|JSON) outputFile appendFile createWriteStream
         write-file-atomic rename move copy(File)? cp (sym)?link`,
      ),
    },
  },
  // Readers make their own folders too.
  {
    modules: named(FILE_SYSTEMS),
    signs: { writes: named(`mkdir[sp]? ensureDir`) },
    doubt: "folder",
  },
  {
    modules: named(FILE_SYSTEMS),
    signs: { writes: named(`chmod chown`) },
    doubt: "settings",
  },
  { modules: named(`Bun`), signs: { writes: named(`write`) } },
  {
    modules: named(
      `child_process execa cross-spawn zx shelljs tinyexec Bun Deno`,
    ),
    signs: {
      executes: named(`exec(File|a\\w*)? (cross-)?spawn fork Command x \\$`),
    },
  },
  {
    modules: named(`ioredis redis @upstash/redis @vercel/kv`),
    signs: {
      deletes: /^([hx]?del|unlink|[lsz]rem|flush(db|all))$/i,
      // Not `setEx`: a key that expires is a cache's.
      writes: /^(h?m?set|[lr]push|[sxz]add)$/i,
    },
  },
  {
    modules: named(`simple-git`),
    signs: {
      writes: named(
        `add commit push pull merge rebase reset checkout\\w* stash`,
      ),
    },
  },
];

/** A server writes its default settings on first use, for whichever tool comes first. */
export const SETTINGS = having(
  `(config|configuration|settings|preferences).(path|file|json|ya?ml|toml)`,
);

/** Of these, the file that changes is the second argument. */
export const TAKES_DESTINATION = /^(rename|move|copy|cp|(sym)?link)/;

const operation = (verbs: string): RegExp =>
  new RegExp(`^(?:batch |bulk |find .* and )?${any(verbs)}\\b`);

/** The methods of ORMs, drivers and API clients. */
export const OPERATIONS: Signs = {
  deletes: operation(`delete del destroy drop remove truncate purge trash`),
  writes: operation(
    `insert upsert update put patch modify edit rename (replace|pause|reset)(?=.) rebase save create add upload cancel
     archive restore merge move publish assign approve invite deploy rerun install uninstall
     terminate send post.(message|comment) bulk.write`,
  ),
};

/** Verbs that readers and local helpers use too. */
export const LOOSE_VERBS = startingWith(
  `create add send cancel save publish install terminate merge move assign upload reset`,
);

/** What a reader asks a service to make. */
export const ANSWERS = endingIn(
  `(completion|embedding|response|transcription|speech|prediction|image|run|job|execution|report|export|query|search|token)s? searches queries`,
);

/** What a reader creates, adds or sends on its way. */
export const PASSING = endingIn(
  `(client|connection|context|instance|session|sandbox|browser|worker|process|transport|pool|socket)s?
   (url|stream|reader|(?<!(pull|merge).)request|command|notification|(style|script)(.tag)?)s? ws`,
);

/** A function that calls both for one such thing only tidies up after itself. */
export const BEGINS = startingWith(`create start open begin launch`);
export const ENDS = startingWith(
  `delete destroy remove terminate close end stop`,
);

/** What lasts no longer than the process, whatever is done to it. */
export const IN_MEMORY = endingIn(
  `(listener|handler|header|cookie|param|timer|spinner)s? progress map set`,
);

/** The same, for an object of which source shows only the name. */
export const IN_MEMORY_RECEIVERS = endingIn(
  `page frame handle element locator hash hmac cipher`,
);

/** Packages whose `create` and `update` change nothing that lasts. */
export const NOT_CLIENTS = new RegExp(
  `^${any(builtinModules.join(" "))}$|${any(
    `openai anthropic groq mistral cohere genai generative-ai ollama ^ai$ @ai-sdk langchain
     modelcontextprotocol fastmcp puppeteer playwright cheerio jsdom sharp zod lodash dayjs moment
     luxon decimal @sentry/ opentelemetry cache pdf zip`,
  )}`,
);

export const HTTP_METHODS: Signs = {
  deletes: /^(delete)(?: \/.*)?$/i,
  writes: /^(put|patch|post)(?: \/.*)?$/i,
};

/** Calls that may be given a method, as an argument or an option. */
export const SENDS_REQUEST =
  /fetch|request|axios|api|http|\b(got|ky|ajax|open|call|send)$/i;

/** Functions whose name says that a doubtful effect below them is a reader's. */
export const READS = startingWith(
  `get list search find query read load check validate verify resolve count`,
);

/** Functions that send whatever request their caller gives. */
export const PASSES_ON = having(
  `request fetch post call send api http retry with execute fn`,
);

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
    /^(mv|git (?:add|commit|push|merge|rebase|reset)|kubectl (?:apply|create|replace|patch|scale|label|annotate|cordon|drain)|helm (?:install|upgrade|rollback))(?= |$)(?!.*dry-run)/,
};

/** What a server keeps for its own sake. */
export const INCIDENTAL = having(
  `logger logging caches? cached metrics? telemetry analytics ^capture(.(event|error|exception))?$ te?mp temporary tmpdir mkdtemp`,
);

/** The same, but for a call that names its deletion: a tool may manage a service's logs or tokens. */
export const BOOKKEEPING = having(
  `logs? audit ^track tracker (record|update|save).usage tokens? credentials? o?auth lock`,
);

/** Functions that do their work on first use, for whichever tool comes first. */
export const SETS_UP = startingWith(
  `ensure init initiali[sz]e setup bootstrap migrate connect authenticate login`,
);
