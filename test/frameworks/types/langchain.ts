import type { StructuredToolInterface } from "@langchain/core/tools";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { toLangChain } from "../../../references/langchain.js";
import { free, needsDb } from "./tools.js";

export const tools: StructuredToolInterface[] = [toLangChain(free)];
new ToolNode([
  toLangChain(free),
  toLangChain(needsDb, { context: ({ runName }) => ({ db: runName ?? "" }) }),
]);

// @ts-expect-error no context
toLangChain(needsDb);
// @ts-expect-error the wrong context
toLangChain(needsDb, { context: () => ({ db: 1 }) });
