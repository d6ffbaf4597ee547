import { hasAdapter } from "../../frameworks/index.js";
import type {
  AddOptions,
  FormOptions,
  PlacementOptions,
} from "../../importers/flags/options.js";
import type { Form } from "../../model/contract.js";
import type { Config } from "../../project/config.js";
import { invalid, UserError } from "../../util/errors.js";

/** The form that flags or the config ask for, if they do. */
export function askedForm(
  { form, like, set, framework, runtime }: FormOptions,
  config: Config,
): Form | undefined {
  const needsRepo =
    like !== undefined ||
    Boolean(set?.length) ||
    (framework !== undefined && !hasAdapter(framework));
  return form ?? (needsRepo ? "repo" : runtime ? "guarded" : config.form);
}

export function guardedOptions({
  framework,
  ...options
}: AddOptions): PlacementOptions {
  if (framework === undefined) return options;
  if (hasAdapter(framework)) return { ...options, framework };
  throw invalid(
    "unsupported_flag",
    `--framework ${framework} has no adapter for guarded tools.`,
    "Pass --form repo.",
  );
}

const UPGRADE_OR_ADAPTER = ["outdated_package", "no_typescript", "no_adapter"];
const BYPASS = ["no_safe_site", "own_wrapper", "closed_type", "no_registry"];

/** Whether a guarded tool was refused because it would bypass something or need an upgrade. */
export function isObstacle(error: unknown): error is UserError {
  return (
    error instanceof UserError &&
    [...UPGRADE_OR_ADAPTER, ...BYPASS].includes(error.code)
  );
}

export function isUpgradeOrAdapter({ code }: UserError): boolean {
  return UPGRADE_OR_ADAPTER.includes(code);
}
