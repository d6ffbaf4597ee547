import type { Requirement } from "../project/requirements.js";
import type { FrameworkId } from "../spec/choices.js";

export interface FrameworkPackage extends Requirement {
  /** The file in `references/` that adapts tools to it. */
  adapter: string;
  leastZod?: string;
  /** The template of a first registry. */
  registryTemplate?: string;
}

/** All that the CLI knows of a framework. Plain data, so it loads at no cost. */
export interface Framework {
  id: FrameworkId;
  label: string;
  /** Alternatives. A project with none of them gets the first. */
  packages: FrameworkPackage[];
  /** How its registries are found. */
  finder: "plain" | "mcp";
  /** The adapter's function. */
  wrapper?: string;
  /** A registration, with NAME and TOOL to fill in. */
  usualEntry: string;
  /** Options that `add` writes beside a destructive tool. */
  destructiveOptions?: string;
  /** Ends the sentence "x is destructive: …". */
  approval: string;
}
