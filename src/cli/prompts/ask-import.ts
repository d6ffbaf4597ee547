import * as clack from "@clack/prompts";
import type { Operation } from "../../importers/openapi/api.js";
import { serviceOf } from "../../importers/openapi/naming.js";
import { openApi, type Opened } from "../../importers/openapi/open.js";
import type { ImportOptions } from "../../importers/openapi/options.js";
import { selectsNothing } from "../../importers/openapi/select.js";
import { openProject } from "../../project/project.js";
import { locate } from "../../project/root.js";
import { shellWord } from "../../util/text.js";
import { askPlace } from "./ask-place.js";
import { askText } from "./ask-text.js";
import { answered } from "./ask.js";
import { equivalentCommand } from "./equivalent.js";
import { importChoices } from "./import-choices.js";

/** Asks for the service, the operations and the place, where flags have not given them. */
export async function askImport(
  given: ImportOptions,
): Promise<{ options: ImportOptions; opened: Opened }> {
  const location = locate(given.cwd);
  const opened = await openApi(given, location);
  const project = openProject(location);
  const { imports = {} } = project.config;
  let options = given;

  clack.intro("create-agent-tool import");
  if (selectsNothing(given)) {
    if (
      given.service === undefined &&
      !Object.hasOwn(imports, opened.service)
    ) {
      const answer = await askText({
        message: "Service (starts each tool's name)",
        initialValue: opened.service,
        check: (text) => serviceOf(opened.api, text),
      });
      opened.service = serviceOf(opened.api, answer);
    }
    const picked = await answered(
      clack.autocompleteMultiselect<Operation>({
        message: "Operations (type to search, Tab to pick)",
        options: importChoices(project, opened, given.force),
        filter: (search, { value, label }) => {
          const text = [
            label,
            value.id,
            value.address,
            value.summary,
            ...value.tags,
          ]
            .join(" ")
            .toLowerCase();
          return search
            .toLowerCase()
            .split(/\s+/)
            .every((word) => text.includes(word));
        },
        maxItems: 12,
        required: true,
      }),
    );
    options = {
      ...given,
      service: opened.service,
      operations: picked.map(({ id }) => id),
    };
  }
  options = await askPlace(project, options);

  const { source, operations, tags, ...rest } = options;
  const flags = { operation: operations, tag: tags, ...rest };
  const command = equivalentCommand({ ...flags, name: "import" }).replace(
    " import",
    () => ` import ${shellWord(source)}`,
  );
  clack.outro(`The same, with no questions:\n\n${command}`);
  return { options, opened };
}
