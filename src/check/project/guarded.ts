import type { ProjectCheck } from "../repair.js";
import { checkImported } from "./imported.js";
import {
  checkRecordKeys,
  checkRegistration,
  checkRepeatedEntries,
} from "./registration.js";
import { checkRuntime } from "./runtime.js";
import { checkStaleImports } from "./stale-imports.js";
import { checkTests } from "./tests.js";

export { forImported } from "./imported.js";

/**
 * What only a project with our runtime needs, in the order of the repairs. Imported
 * tools need the runtime upgraded. They come next, or one whose file is missing would
 * lose its registration.
 */
export const checks: readonly ProjectCheck[] = [
  checkRuntime,
  checkImported,
  checkStaleImports,
  checkRepeatedEntries,
  checkTests,
  checkRegistration,
  checkRecordKeys,
];
