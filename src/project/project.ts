import type { Draft } from "../plan/draft.js";
import { type Basics, readBasics } from "./basics.js";
import type { Location } from "./root.js";
import { Sources } from "./sources.js";

export interface Project extends Basics {
  sources: Sources;
}

export function openProject(location: Location, draft: Draft): Project {
  const basics = readBasics(location, draft);
  return { ...basics, sources: new Sources(basics) };
}
