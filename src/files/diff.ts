import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Change } from "./draft.js";

export function diffOf({ path, before, after }: Change): string {
  return createTwoFilesPatch(
    before === undefined ? "/dev/null" : `a/${path}`,
    after === undefined ? "/dev/null" : `b/${path}`,
    before ?? "",
    after ?? "",
    undefined,
    undefined,
    { context: 3, headerOptions: FILE_HEADERS_ONLY },
  );
}
