import { unescape } from "node:querystring";
import { subtypesOf } from "../json-schema/subtypes.js";
import type { Api, Operation } from "./api.js";
import { conditionalsOf } from "./result-headers.js";

const FOR_ALL = [
  ...["info", "servers", "schemes", "consumes", "produces"].map((key) => [key]),
  ["security"],
  ["securityDefinitions"],
  ["components", "securitySchemes"],
];

const isNode = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

/** The description, less what these operations do not need. `$ref`s stay valid. */
export function excerptOf(api: Api, operations: Operation[]): unknown {
  const { root } = api;
  const whole = new Set<object>();
  /** What lies on the way to something that is kept whole. */
  const passed = new Set<object>();
  const refs = new Set<string>();

  const noteRef = ({ $ref }: Record<string, unknown>): void => {
    if (typeof $ref === "string" && $ref.startsWith("#")) refs.add($ref);
  };
  const keep = (value: unknown): void => {
    if (!isNode(value) || whole.has(value)) return;
    whole.add(value);
    noteRef(value);
    for (const { ref, schema } of subtypesOf(root, value))
      if (schema) refs.add(ref);
    Object.values(value).forEach(keep);
  };
  /** Keeps what is at a path. If there is nothing, returns where the way ended. */
  const reach = (keys: string[]): unknown => {
    let value: unknown = root;
    for (const key of keys) {
      if (!isNode(value)) return undefined;
      passed.add(value);
      noteRef(value);
      if (!Object.hasOwn(value, key)) return value;
      value = value[key];
    }
    keep(value);
    return undefined;
  };

  FOR_ALL.forEach(reach);
  for (const operation of operations) {
    const { path, method, shared } = operation;
    const own = Object.keys(shared).filter(
      (key) => key.toUpperCase() === method,
    );
    for (const key of [...own, "parameters", "servers"])
      reach(["paths", path, key]);
    for (const key of conditionalsOf(api, operation))
      reach(["paths", path, key, "parameters"]);
  }
  // A pointer may lead through another `$ref`, which is then kept whole.
  for (const ref of refs) keep(reach(keysOf(ref)));

  const isKept = (value: unknown): boolean =>
    !isNode(value) || whole.has(value) || passed.has(value);
  const cut = (value: unknown): unknown => {
    if (!isNode(value) || whole.has(value)) return value;
    // Pointers count a list's places.
    if (Array.isArray(value))
      return value.map((item: unknown) => (isKept(item) ? cut(item) : {}));
    return Object.fromEntries(
      Object.entries(value)
        .filter(([, child]) => isKept(child))
        .map(([key, child]) => [key, cut(child)]),
    );
  };
  return cut(root);
}

function keysOf(ref: string): string[] {
  return ref
    .split("/")
    .slice(1)
    .map((key) => unescape(key).replaceAll("~1", "/").replaceAll("~0", "~"));
}
