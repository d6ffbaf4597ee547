import { review } from "../check/review.js";
import { Draft } from "../plan/draft.js";
import { openProject } from "../project/project.js";
import { locate } from "../project/root.js";
import {
  type CheckOptions,
  type FindingsResult,
  toFindingsResult,
} from "../rules/finding.js";

export interface CheckOutcome extends FindingsResult {
  root: string;
  toolCount: number;
}

export async function check(options: CheckOptions): Promise<CheckOutcome> {
  const location = locate(options.cwd);
  const { root } = location;
  const { findings, tools } = await review(
    openProject(location, new Draft(root)),
  );
  return {
    ...toFindingsResult(findings, options),
    root,
    toolCount: tools.length,
  };
}
