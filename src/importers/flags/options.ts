import type { FrameworkId, KnownFrameworkId } from "../../frameworks/index.js";
import type {
  Approval,
  Pagination,
  ResponseFormat,
  RuntimeKind,
} from "../../model/choices.js";
import type { Form } from "../../model/contract.js";

/** What a tool is. Each option mirrors the flag of the same name. */
export interface ToolOptions {
  /** `service_action_resource`; or give the three parts. */
  name?: string;
  service?: string;
  action?: string;
  resource?: string;
  description?: string;
  /** Each as `name[?]:type[=default][:description]`. */
  params?: string[];
  /** Fields of the result, or of one item of a page; written as `params` are. */
  returns?: string[];
  /** Each an input, or `{ description, input, output }`; as JSON or an object. */
  examples?: (string | Record<string, unknown>)[];
  readOnly?: boolean;
  destructive?: boolean;
  concurrencySafe?: boolean;
  maxResultChars?: number;
  pagination?: Pagination;
  responseFormat?: ResponseFormat;
  validate?: boolean;
  permissions?: boolean;
  env?: string[];
  /** In milliseconds. */
  timeout?: number;
  prompt?: string;
  title?: string;
  /** Accept a description made from the name. */
  yes?: boolean;
}

/** Where tools go, and how they are written. */
export interface PlacementOptions {
  framework?: FrameworkId;
  /** The tools folder, relative to `cwd`. */
  dir?: string;
  /** `file` or `file#name`, relative to `cwd`. */
  registerIn?: string;
  /** Objects of the app's, in scope at the registration, that the tool needs. */
  context?: string[];
  /** Allowlists to add the tool to: `all`, `none`, or each as `file[:line]`. */
  allowIn?: string[];
  /** Who approves a destructive MCP or Claude Agent SDK tool. */
  approval?: Approval;
  /** Whether the runtime is copied into the project, or imported from this package. */
  runtime?: RuntimeKind;
  register?: boolean;
  test?: boolean;
  force?: boolean;
  dryRun?: boolean;
  install?: boolean;
  cwd?: string;
}

/** As `PlacementOptions`, for a tool in either form. */
export interface FormOptions extends Omit<PlacementOptions, "framework"> {
  framework?: KnownFrameworkId;
  /** `guarded` runs on our runtime; `repo` is written as the repo writes its own. */
  form?: Form;
  /** The tool to follow. Implies the `repo` form. */
  like?: string;
  /** Fields of the repo's own, each as `field=value`. */
  set?: string[];
}

export interface AddOptions extends ToolOptions, FormOptions {
  /** `file#function`, relative to `cwd`: the function that the tool calls. */
  from?: string;
  /** A JSON or YAML file of one tool or several, relative to `cwd`. */
  spec?: string;
  /** Follow its `$ref`s to URLs, and to files outside its folder. */
  externalRefs?: boolean;
}
