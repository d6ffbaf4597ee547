import { identifierOf } from "../../model/name.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import type { ContextField } from "../../typescript/sites/context-type.js";
import {
  importStatements,
  specifier,
} from "../../typescript/style/specifier.js";
import type { Style } from "../../typescript/style/style.js";
import { toZod } from "../../typescript/zod/print.js";
import { contextView } from "./context.js";
import { functionView } from "./function-call.js";
import { httpView } from "./http-call.js";
import { renderOwned, type View } from "./import-stamp.js";

export interface ToolPaths {
  file: string;
  runtimeDir: string;
  context?: ContextField[];
}

/** The files in `references/` that a tool imports. */
export function runtimeModulesOf({
  pagination,
  responseFormat,
  http,
}: ToolSpec): string[] {
  return [
    "index.ts",
    ...(pagination === "none" ? [] : ["paging.ts"]),
    ...(responseFormat === "json" ? [] : ["markdown.ts"]),
    ...(http
      ? [http.paging ? "http-paging.ts" : "http.ts", "http-stub.ts"]
      : []),
  ];
}

export function renderTool(
  spec: ToolSpec,
  paths: ToolPaths,
  style: Style,
): Promise<string> {
  return renderOwned("tool.ts", toolView(spec, paths, style), "tool", style);
}

export function toolView(
  spec: ToolSpec,
  { file, runtimeDir, context = [] }: ToolPaths,
  style: Style,
): View {
  const from = (part: string): string =>
    specifier(file, `${runtimeDir}/${part}`, style);
  const paging = spec.pagination === "none" ? undefined : spec.pagination;
  const {
    shared,
    schemas: [inputSchema, returned],
  } = toZod(
    [spec.inputSchema, ...(spec.outputSchema ? [spec.outputSchema] : [])],
    { showsExamples: !spec.http },
  );
  const call =
    spec.call && functionView(spec, spec.call, identifierOf(spec.name));
  const types = [
    ...context.flatMap(({ type }) => type.imports),
    ...(call?.types ?? []),
  ];
  const imports = importStatements(call?.imports ?? [], types, file, style);
  const view = {
    ...spec,
    identifier: identifierOf(spec.name),
    from: {
      zod: style.zod,
      runtime: from("index.ts"),
      paging: from("paging.ts"),
      markdown: from("markdown.ts"),
      http: from("http.ts"),
      httpPaging: from("http-paging.ts"),
    },
    http: spec.http && httpView(spec.http, spec.isReadOnly),
    shared,
    inputSchema,
    outputSchema: paging
      ? `${paging}PageSchema(${returned ?? "z.unknown()"})`
      : returned,
    paging,
    context: { ...contextView(context, spec.env), imports },
    call,
    isStub: !spec.http && !call,
    pageCall:
      paging === "offset"
        ? "offsetPage(input, items, total)"
        : "cursorPage(items, nextCursor)",
    isMarkdown: spec.responseFormat !== "json",
    declaresDestructive: spec.isDestructive !== null,
  };
  return view;
}
