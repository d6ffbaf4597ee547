import { ts } from "ts-morph";
import type { Project } from "../../project/project.js";
import { withinTime } from "../../util/time-limit.js";
import { openProgram } from "./program.js";

export interface TypeError {
  file: string;
  line: number;
  message: string;
  /** It is an import that cannot be resolved, which hides any other error. */
  isMissingModule: boolean;
}

const MISSING_MODULE = new Set([2307, 2792, 7016]);

// Some pairs of packages have types that the checker never finishes with.
export const CHECK_SECONDS = 30;

/** What the compiler says of some files, as the draft has them. Nothing if it takes too long. */
export function typeErrorsIn(
  project: Project,
  files: readonly string[],
): TypeError[] | undefined {
  const { program, fileAt } = openProgram(project, files);
  const errorsIn = (file: string): TypeError[] => {
    const source = fileAt(file);
    if (!source) return [];
    return program.getSemanticDiagnostics(source).map((each) => ({
      file,
      line: source.getLineAndCharacterOfPosition(each.start ?? 0).line + 1,
      message: ts.flattenDiagnosticMessageText(each.messageText, "\n"),
      isMissingModule: MISSING_MODULE.has(each.code),
    }));
  };
  return withinTime(CHECK_SECONDS * 1000, () => files.flatMap(errorsIn));
}
