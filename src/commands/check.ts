import * as z from "zod";
import { unjudgedParts } from "../check/project/unread.js";
import { checkWorkspace } from "../check/workspace.js";
import {
  type CheckOptions,
  type FindingsResult,
  toFindingsResult,
} from "../model/finding.js";
import { openProject } from "../project/project.js";
import { locate } from "../project/root.js";
import { assertOptions } from "../util/validate.js";

const optionsSchema = z.strictObject({
  strict: z.boolean().optional(),
  cwd: z.string().optional(),
});

export interface CheckOutcome extends FindingsResult {
  root: string;
  toolCount: number;
  /** How many of the tools have a part that no rule could judge. */
  partlyUnknown: number;
}

export async function check(options: CheckOptions): Promise<CheckOutcome> {
  assertOptions(optionsSchema, options);
  const location = locate(options.cwd);
  const { root } = location;
  const { findings, tools } = await checkWorkspace(openProject(location));
  return {
    ...toFindingsResult(findings, options),
    root,
    toolCount: tools.length,
    partlyUnknown: tools.filter((tool) => unjudgedParts(tool).length > 0)
      .length,
  };
}
