import type { Node } from "ts-morph";
import { Imports } from "../clone/imports.js";
import { Printer } from "../clone/printer.js";
import { Renamer } from "../clone/renamer.js";
import { type Cloning, emptyReport } from "../clone/request.js";
import type { Edit } from "../edit/splice.js";
import { bindingOf } from "../modules/bindings.js";
import type { Style } from "../style/style.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf } from "../syntax/scope.js";
import { addMembers, removeMembers, replaceText } from "./members.js";
import type { Subject } from "./subject.js";

type Code = string | (() => string);

const textOf = (code: Code): string =>
  typeof code === "string" ? code : code();

/** Turns what `add` would do to a copy of a tool into edits of the tool itself. */
export class Recorder extends Printer {
  readonly cloning: Cloning;
  readonly replaced = new Map<Node, string>();
  readonly dropped = new Set<Node>();
  readonly #added: { container: Node; code: string; after?: Node }[] = [];

  constructor(cloning: NonNullable<Subject["cloning"]>) {
    super(() => undefined);
    this.cloning = {
      ...cloning,
      printer: this,
      report: emptyReport(),
      calleeIn: () => "",
    };
  }

  override replace(node: Node, code: Code): void {
    this.replaced.set(node, textOf(code));
  }

  override drop(member: Node): void {
    this.dropped.add(member);
  }

  override add(container: Node, code: Code, after?: Node): void {
    this.#added.push({
      container,
      code: textOf(code),
      ...(after && { after }),
    });
  }

  async edits(style: Style): Promise<Edit[]> {
    const edits = [
      ...[...this.replaced].map(([node, code]) => replaceText(node, code)),
      ...removeMembers([...this.dropped]),
    ];
    for (const holder of new Set(this.#added.map((each) => each.container))) {
      const own = this.#added.filter(({ container }) => container === holder);
      const codes = own.map(({ code }) => code);
      edits.push(await addMembers(holder, codes, style, own[0]?.after));
    }
    return edits;
  }

  /** Imports the names that were printed from other tools, such as `z`, into the file that holds `near`. */
  imports(near: Node, style: Style): Promise<Edit[]> {
    const { sibling, report } = this.cloning;
    const imports = new Imports(
      sibling.project,
      new Renamer(sibling, sibling.name, undefined),
      pathOf(near),
      near.getSourceFile(),
    );
    for (const name of this.names) {
      const binding = bindingOf(declarationOf(name));
      if (binding) imports.take(name, binding);
    }
    if (report.needsZod) imports.takeFrom("z", "zod");
    return imports.edits(style);
  }
}
