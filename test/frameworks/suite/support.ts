import { readFileSync } from "node:fs";
import { z } from "zod";
import { defineTool } from "../../../references/index.js";

const manifest = new URL("../package.json", import.meta.url);
const pinned = JSON.parse(readFileSync(manifest, "utf8")).devDependencies;

/** Whether this set's version of a package is `version` or later. */
export function atLeast(name, version) {
  return pinned[name].localeCompare(version, "en", { numeric: true }) >= 0;
}

/** A tool with no parameters that writes, unless `fields` say otherwise. */
export function makeTool(fields = {}) {
  return defineTool({
    name: "note_save",
    description: "Save a note.",
    inputSchema: z.object({}),
    call: () => "saved",
    ...fields,
  });
}

export function callTo(tool, input = {}, id = "call_0") {
  return { id, name: tool.name, input };
}

/** Lets other calls get as far as they can, without relying on the clock. */
export async function yieldToOthers() {
  for (let round = 0; round < 50; round++) {
    await new Promise((resolve) => setImmediate(resolve));
  }
}

/** Splits a message's content into its text and its images' base64. */
export function readContent(content, imageOf) {
  if (typeof content === "string") return { text: content, images: [] };
  const texts = content.filter((part) => "text" in part);
  return {
    text: texts.map(({ text }) => text).join(""),
    images: content
      .filter((part) => !("text" in part))
      .map((part) => imageOf(part).replace("data:image/png;base64,", "")),
  };
}
