import { posix } from "node:path";
import type { KnownFramework, Native } from "../../frameworks/framework.js";
import { CASES, identifierOf } from "../../model/name.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { isTypeScript } from "../../project/files.js";
import { hasFeature } from "../../project/frameworks.js";
import type { Project } from "../../project/project.js";
import {
  type Notation,
  printSchema,
} from "../../typescript/clone/print-schema.js";
import type { CloneReport } from "../../typescript/clone/request.js";
import { styleAt } from "../../typescript/edit/insert-entries.js";
import { insertImports } from "../../typescript/edit/insert-imports.js";
import {
  dispatchEdit,
  entryEdits,
  importCode,
  importEdits,
  type ImportLine,
  isHostExported,
  statementEdit,
  usesRequire,
} from "../../typescript/edit/native-entry.js";
import { applyEdits, type Edit } from "../../typescript/edit/splice.js";
import type { NativeSite } from "../../typescript/sites/find-native.js";
import { formatCode } from "../../typescript/style/format.js";
import { specifier } from "../../typescript/style/specifier.js";
import type { Style } from "../../typescript/style/style.js";
import { pathOf } from "../../typescript/syntax/parse.js";
import { invalid, refused } from "../../util/errors.js";
import { literal, propertyKey } from "../../util/literal.js";
import { fill } from "../../util/template.js";
import { bodyOf, handlerOf } from "./native-handler.js";

/** A repo's first tool, to be written with the framework's own call. */
export interface NativeRequest {
  project: Project;
  spec: ToolSpec;
  framework: KnownFramework & { native: Native };
  /** None for a folder that is scanned, or a tool that is not to be registered. */
  site: NativeSite | undefined;
  /** Where it goes, if it has a file of its own. */
  file: string;
  style: Style;
  report: CloneReport;
}

/** Drafts the tool and its registration. */
export async function writeNative(request: NativeRequest): Promise<void> {
  const { project, spec, framework, site, file, style, report } = request;
  const { place, hosts } = framework.native;
  const isTyped = isTypeScript(file);
  const isInline = place === "server";
  const isRaw =
    framework.native.isRaw === true ||
    (framework.schemaKey !== undefined &&
      !isInline &&
      !/runner/i.test(site?.callee ?? "runner"));
  const [list] = site?.lists ?? [];
  const host = site?.host;
  // A module that imported the instance from the file that lists it would load too early.
  const isBesideHost =
    site &&
    host &&
    list &&
    (pathOf(host.after) === pathOf(list) || !isHostExported(project, site));
  const { code, imports } = render(
    request,
    isRaw,
    host && (isInline || isBesideHost) ? pathOf(host.after) : file,
  );
  if (site?.dispatcher && list)
    return applyEdits(project, [
      ...(await entryEdits(site, code, false, spec.name, style)),
      await dispatchEdit(
        site.dispatcher,
        spec.name,
        (called) =>
          bodyOf(
            request,
            pathOf(site.dispatcher ?? list),
            `${called}.params.arguments`,
          ),
        style,
      ),
    ]);
  if (hosts && !site?.host)
    throw refused(
      "no_registry",
      `A ${framework.label} tool is defined on the app's instance, and none was found.`,
      "Make one first, or pass --form guarded.",
    );
  if (isInline && site?.host)
    return applyEdits(project, [
      ...(await importEdits(site.host.after, imports, style)),
      await statementEdit(site.host.after, code, style),
    ]);

  const identifier = identifierOf(spec.name);
  const isRecord = place === "record";
  const entry = isRecord
    ? `${propertyKey(spec.name)}: ${identifier}`
    : identifier;
  const edits: Edit[] = site
    ? await entryEdits(site, entry, isRecord, spec.name, style)
    : [];
  if (isBesideHost)
    return applyEdits(project, [
      ...(await importEdits(host.after, imports, style)),
      await statementEdit(host.after, `const ${identifier} = ${code}`, style),
      ...edits,
    ]);

  const isCommonJs = list !== undefined && usesRequire(list);
  const handlerName = CASES.camel(spec.name);
  const declarations = [
    [identifier, `const ${identifier} = ${code};`],
    ...(isRaw ? [[handlerName, handlerOf(request, file, handlerName)]] : []),
  ];
  const lines: ImportLine[] = [
    ...imports,
    ...(host
      ? [
          [
            host.name,
            specifier(file, pathOf(host.after), style),
          ] satisfies ImportLine,
        ]
      : []),
  ];
  const parts = [
    lines.map((line) => importCode(line, isCommonJs)).join("\n"),
    ...(place === "folder"
      ? [code]
      : declarations.map(
          ([, text]) => `${isCommonJs ? "" : "export "}${text}`,
        )),
    isCommonJs
      ? `module.exports = { ${declarations.map(([name]) => name).join(", ")} };`
      : "",
  ];
  if (project.draft.exists(file))
    throw refused(
      "file_exists",
      `${file} already exists.`,
      "Choose another name or --dir, or move that file away.",
    );
  project.draft.write(
    file,
    await formatCode(
      style.header + parts.filter(Boolean).join("\n\n"),
      style.format,
    ),
  );
  if (isRaw)
    report.notes.push(
      `Nothing runs it yet: where your loop reads the model's calls, call ${handlerName} from ${posix.basename(file)}.`,
    );
  if (list)
    applyEdits(project, [
      ...(isTyped && !isCommonJs
        ? await insertImports(
            project,
            list.getSourceFile(),
            [{ names: [identifier], file }],
            styleAt(list, style),
          )
        : await importEdits(
            list,
            [[identifier, specifier(pathOf(list), file, style)]],
            style,
          )),
      ...edits,
    ]);
}

function render(
  request: NativeRequest,
  isRaw: boolean,
  home: string,
): { code: string; imports: ImportLine[] } {
  const { project, spec, framework, site, file, report } = request;
  const { packages } = project;
  const { native, hints, approvalSwitch, outputKey } = framework;
  const isTyped = isTypeScript(file);
  const isLowLevel = site?.dispatcher !== undefined;
  const kind = isLowLevel ? "json" : native.schema;
  const ownZod = Object.values(native.imports ?? {}).includes("z");
  const asConst = isTyped ? " as const" : "";
  const notation: Notation =
    kind === "json"
      ? {
          kind,
          isClosed: false,
          isStrict: false,
          typeName: (type) =>
            literal(type) +
            (type === "object" && (isRaw || isLowLevel) ? asConst : ""),
        }
      : {
          kind,
          dialect: {
            z: "z",
            isZod3:
              ownZod || packages.version("zod")?.startsWith("4.") !== true,
            isStrict: framework.isStrict === true,
          },
        };
  const isCurrent = hasFeature(packages, native.current ?? {});
  const unsupported = [
    spec.outputSchema &&
      (!outputKey || !isCurrent || isLowLevel || spec.pagination !== "none") &&
      "--returns",
    spec.title !== undefined && !hints && "--title",
  ].find(Boolean);
  if (unsupported)
    throw invalid(
      "unsupported_flag",
      `${unsupported} has no place in ${framework.label}'s own form here.`,
      "Leave it out, or pass --form guarded.",
    );
  if (
    spec.isDestructive &&
    approvalSwitch &&
    hasFeature(packages, approvalSwitch)
  )
    report.approvalSwitch = approvalSwitch.key;

  const flags = {
    title: isCurrent && outputKey && !isLowLevel ? undefined : spec.title,
    readOnlyHint: spec.isReadOnly,
    destructiveHint: spec.isDestructive ?? undefined,
    ...spec.annotations,
  };
  const code = fill(`native/${framework.id}${isLowLevel ? "-low-level" : ""}`, {
    ...spec,
    schema: printSchema(spec.inputSchema, notation),
    outputSchema: spec.outputSchema && printSchema(spec.outputSchema, notation),
    hints:
      hints && (isLowLevel || hasFeature(packages, hints)) && literal(flags),
    approvalSwitch: report.approvalSwitch,
    handler:
      !isRaw &&
      !isLowLevel &&
      handlerOf(
        request,
        home,
        native.place === "folder" ? CASES.camel(spec.name) : undefined,
      ),
    host: site?.host?.name,
    isCurrent,
    isRunner: !isRaw,
    isResponses: /\bresponses\b/.test(site?.callee ?? ""),
    asConst,
  });
  report.needsZod = kind !== "json" && !ownZod && code.includes("z.");
  const own = Object.entries(isRaw ? {} : (native.imports ?? {})).map(
    ([from, name]): ImportLine => [name, from],
  );
  return {
    code,
    imports: [
      ...own,
      ...(report.needsZod ? [["z", "zod"] satisfies ImportLine] : []),
    ],
  };
}
