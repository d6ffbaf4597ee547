import { join, posix } from "node:path";
import picomatch from "picomatch";
import { Node, type ObjectLiteralExpression, SyntaxKind } from "ts-morph";
import { namesInFolder } from "../../files/disk.js";
import { foldersUp } from "../../files/folders.js";
import { toProjectPath } from "../../files/paths.js";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import type { TestRunner } from "../style/style.js";
import {
  descendantsOf,
  holderOf,
  keyOf,
  propertyOf,
  valueOf,
} from "../syntax/nodes.js";
import { parseSource, pathOf } from "../syntax/parse.js";
import { testScripts } from "./test-runner.js";

/** Which files a test runner picks up. Its config is read, never run. */
export interface TestScope {
  /** Project-relative globs that a new test's path can be modelled on. */
  globs: string[];
  finds(path: string): boolean;
  /** Whether `./x.js` in an import reaches `x.ts`. */
  resolvesJs: boolean;
  /** A jest config's `moduleNameMapper`, where it maps such imports one by one. */
  mapper?: ObjectLiteralExpression | undefined;
}

const ANY_TEST = "**/*.{test,spec}.{ts,js,mjs,cjs}";

export function readTestScope(project: Project, runner: TestRunner): TestScope {
  return {
    vitest: vitestScope,
    jest: jestScope,
    node: nodeScope,
    bun: bunScope,
    mocha: mochaScope,
  }[runner](project);
}

function scopeOf(globs: string[], ignore: string[] = []): TestScope {
  const normal = (list: string[]): string[] =>
    list.map((glob) => posix.normalize(glob));
  const wanted = normal(globs.filter((glob) => !glob.startsWith("!")));
  const unwanted = normal([
    ...ignore,
    ...globs
      .filter((glob) => glob.startsWith("!"))
      .map((glob) => glob.slice(1)),
  ]);
  return {
    globs: wanted,
    finds: picomatch(wanted, { dot: true, ignore: unwanted }),
    resolvesJs: true,
  };
}

function vitestScope(project: Project): TestScope {
  const words = scriptWords(project, /\bvitest\b/);
  const flag = (name: string): string | undefined =>
    words[words.indexOf(name) + 1 || words.length];
  const path =
    flag("--config") ??
    flag("-c") ??
    findConfig(project, [/^vitest\.config\./, /^vite\.config\./]);
  const folder = posix.dirname(path ?? ".");
  const blocks = (
    path === undefined
      ? []
      : descendantsOf(
          sourcesOf(project).get(path),
          SyntaxKind.PropertyAssignment,
        )
  )
    .filter((member) => keyOf(member) === "test")
    .map((member) => sourcesOf(project).trace.value(valueOf(member)))
    .filter(Node.isObjectLiteralExpression);
  // With projects, each has its own globs and the outer block none.
  const leaves = blocks.filter((block) => !propertyOf(block, "projects"));
  const filters = words.filter(
    (word, index) =>
      /^[\w.]+\/|^(src|tests?)$/.test(word) &&
      !words[index - 1]?.startsWith("-"),
  );

  const scopes = (leaves.length > 0 ? leaves : [undefined]).map((block) => {
    const read = (key: string): string[] => stringsAt(project, block, key);
    const outer =
      block &&
      holderOf(block)?.getParentIfKind(SyntaxKind.ObjectLiteralExpression);
    const base =
      flag("--dir") ??
      read("dir")[0] ??
      read("root")[0] ??
      stringsAt(project, outer, "root")[0] ??
      ".";
    const under = (glob: string): string =>
      rebase(project, posix.join(folder, base, glob));
    const usual =
      filters.length > 0
        ? filters.map((filter) => posix.join(filter, ANY_TEST))
        : [ANY_TEST];
    const include = read("include").length > 0 ? read("include") : usual;
    return scopeOf(include.map(under), read("exclude").map(under));
  });
  return {
    globs: scopes.flatMap(({ globs }) => globs),
    finds: (file) =>
      scopes.some((scope) => scope.finds(file)) &&
      (filters.length === 0 ||
        filters.some((filter) => file.includes(posix.normalize(filter)))),
    resolvesJs: true,
  };
}

function jestScope(project: Project): TestScope {
  const path = findConfig(project, [/^jest\.config\./]);
  const text =
    path === undefined
      ? JSON.stringify(project.packages.manifest.jest ?? {})
      : project.draft.text(path);
  const file =
    path?.endsWith(".json") === false
      ? sourcesOf(project).get(path)
      : parseSource("jest.json.ts", `(${text})`);
  const config = file.getFirstDescendantByKind(
    SyntaxKind.ObjectLiteralExpression,
  );
  const holding = (key: string): ObjectLiteralExpression | undefined =>
    descendantsOf(file, SyntaxKind.ObjectLiteralExpression).find((each) =>
      propertyOf(each, key),
    ) ?? config;
  const rootDir = posix.join(
    posix.dirname(path ?? "."),
    stringsAt(project, holding("rootDir"), "rootDir")[0] ?? ".",
  );
  const read = (key: string): string[] => stringsAt(project, holding(key), key);
  const place = (glob: string): string =>
    rebase(project, posix.normalize(glob.replace("<rootDir>", rootDir)));

  const roots = (read("roots").length > 0 ? read("roots") : ["<rootDir>"]).map(
    place,
  );
  const mapping = holding("moduleNameMapper");
  const mapper = mapping && propertyOf(mapping, "moduleNameMapper");
  const patterns = read("testRegex").map((source) => new RegExp(source));
  const named = scopeOf(
    read("testMatch").length > 0 ? read("testMatch").map(place) : [ANY_TEST],
  );
  return {
    globs: roots.flatMap((root) =>
      named.globs.map((glob) =>
        glob.startsWith("**") ? posix.join(root, glob) : glob,
      ),
    ),
    finds: (test) =>
      roots.some((root) => root === "." || test.startsWith(`${root}/`)) &&
      (patterns.length > 0
        ? patterns.some((pattern) => pattern.test(`/${test}`))
        : named.finds(test)),
    mapper:
      pathOf(file) === path && mapper?.getText().includes(".js$")
        ? mapper.asKind(SyntaxKind.ObjectLiteralExpression)
        : undefined,
    // Jest needs a mapper that strips ".js" from any relative import, or a resolver.
    resolvesJs: /\.[*+]\)\\+\.js\$|\bresolver\b/.test(text),
  };
}

function nodeScope(project: Project): TestScope {
  const globs = scriptWords(project, /--test(?=\s|$)/)
    .filter((word) => word.includes("*"))
    // Compiled tests come from sources of the same shape.
    .map((glob) =>
      glob
        .replace(/^(\.\/)?(dist|build|out)\/(?=tests?\/)/, "")
        .replace(/^(\.\/)?(dist|build|out)\//, "src/")
        .replace(/\.js$/, project.files.production.length > 0 ? ".ts" : ".js"),
    );
  return scopeOf(globs.length > 0 ? globs : ["**/*.test.{ts,js,mjs,cjs}"]);
}

function mochaScope(project: Project): TestScope {
  const config = findConfig(project, [/^\.mocharc\./]);
  const words = [
    ...scriptWords(project, /\bmocha\b/),
    ...(config === undefined
      ? []
      : project.draft.text(config).split(/["'\s]+/)),
  ];
  const globs = words.filter(
    (word) => word.includes("*") && word.includes("/"),
  );
  return scopeOf(globs.length > 0 ? globs : ["test/*.{js,cjs,mjs}"]);
}

function bunScope(project: Project): TestScope {
  const configured = /^\[test\][^[]*?^root\s*=\s*["'](.+?)["']/m.exec(
    project.draft.read("bunfig.toml") ?? "",
  )?.[1];
  const given = scriptWords(project, /\bbun test\b/).find(
    (word) => /^[\w./]+$/.test(word) && !/^\d+$|\.ts$/.test(word),
  );
  return scopeOf([posix.join(configured ?? given ?? ".", ANY_TEST)]);
}

/** The words that follow a command in the first test script that has it. */
function scriptWords({ packages }: Project, command: RegExp): string[] {
  const line =
    testScripts(packages.scripts()).find((script) => command.test(script)) ??
    "";
  const rest = line.split(command)[1]?.split(/&&|\|\||;/)[0] ?? "";
  return rest
    .split(/[\s=]+/)
    .filter(Boolean)
    .map((word) => word.replace(/["']/g, ""));
}

function findConfig({ root }: Project, names: RegExp[]): string | undefined {
  for (const folder of foldersUp(root)) {
    const present = namesInFolder(folder);
    const name = names
      .map((pattern) => present.find((each) => pattern.test(each)))
      .find(Boolean);
    if (name) return toProjectPath(root, join(folder, name));
  }
  return undefined;
}

/** Brings a glob from a workspace's config down to this project. */
function rebase({ root }: Project, glob: string): string {
  const up = /^(\.\.\/)*/.exec(glob)?.[0] ?? "";
  const parts = glob.slice(up.length).split("/");
  for (const folder of up
    ? toProjectPath(join(root, up), root).split("/")
    : []) {
    if (parts[0] === "**") break;
    if (!picomatch.isMatch(folder, parts.shift() || ".")) return glob;
  }
  return parts.join("/");
}

function stringsAt(
  project: Project,
  object: ObjectLiteralExpression | undefined,
  key: string,
): string[] {
  const { trace } = sourcesOf(project);
  const strings = (node: Node): string[] => {
    const value = trace.value(valueOf(node));
    return Node.isArrayLiteralExpression(value)
      ? value.getElements().flatMap(strings)
      : [trace.string(value) ?? []].flat();
  };
  const member = object && propertyOf(object, key);
  return member ? strings(member) : [];
}
