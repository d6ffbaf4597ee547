// A module of its own, so that the commands which only read do not load it.
import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";

export { format } from "prettier/standalone";
export const plugins = [babel, estree];
