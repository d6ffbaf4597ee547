import { fileURLToPath } from "node:url";
import { Draft } from "../../files/draft.js";
import { repoTop } from "../../files/folders.js";
import { realTarget, toProjectPath } from "../../files/paths.js";
import type { ImportedApi } from "../../model/imported.js";
import { readConfig } from "../../project/config.js";
import { isCode } from "../../project/files.js";
import type { Location } from "../../project/root.js";
import { invalid } from "../../util/errors.js";
import { quote, shellWord } from "../../util/text.js";
import {
  isRemote,
  publicUrl,
  readDocument,
} from "../json-schema/read-document.js";
import { type Api, type Operation, readApi } from "./api.js";
import { nameOperations, serviceOf } from "./naming.js";
import type { ImportOptions } from "./options.js";

/** A description, read and named for one project. */
export interface Opened {
  api: Api;
  service: string;
  /** As the config records it. */
  source: string;
  /** Whether a fresh clone of the repo would hold all of it. */
  isInRepo: boolean;
}

export async function openApi(
  options: ImportOptions,
  { cwd, root }: Location,
): Promise<Opened> {
  const isFile = !isRemote(options.source) && options.source !== "-";
  if (isFile && isCode(options.source.replace(/#[\w$]*$/, "")))
    throw invalid(
      "invalid_spec",
      `${quote(options.source)} is code, and import reads an OpenAPI description.`,
      `To make a tool of a function, run: create-agent-tool add --from ${shellWord(options.source)}`,
    );
  const document = await readDocument(options.source, cwd);
  const file = isFile ? realTarget(fileURLToPath(document.url)) : undefined;
  const elsewhere = options.source === "-" ? "-" : publicUrl(document.url);
  const source = file === undefined ? elsewhere : toProjectPath(root, file);
  const api = await readApi(document, {
    source,
    externalRefs: options.externalRefs,
  });

  const top = repoTop(root);
  const isInRepo =
    file !== undefined &&
    !api.reachesOut &&
    !/^(\.\.\/|\w:)/.test(toProjectPath(top, file));
  const known = Object.entries(readConfig(new Draft(root)).imports ?? {});
  const [usual] =
    known.find(([, each]) => each.source === source && source !== "-") ?? [];
  return {
    api,
    source,
    isInRepo,
    service: serviceOf(api, options.service ?? usual),
  };
}

/** Each operation's tool name. One that was imported before keeps its own. */
export function namesOf(
  { api, service }: Opened,
  before: ImportedApi | undefined,
): Map<Operation, string> {
  const known = Object.entries(before?.tools ?? {}).map(
    ([name, { operation }]) => [operation, name] as const,
  );
  return nameOperations(api.operations, service, new Map(known));
}
