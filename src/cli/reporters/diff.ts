export { diffOf } from "../../files/diff.js";
