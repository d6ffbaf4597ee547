import { createAgent, createMiddleware } from "langchain";
import { conformance } from "./conformance.js";
import { LANGCHAIN, playWith } from "./langchain-model.js";

// With such a middleware, a tool that throws fails the whole run.
const middleware = [
  createMiddleware({
    name: "pass",
    wrapToolCall: (request, next) => next(request),
  }),
];

const play = playWith((model, tools, checkpointer) =>
  createAgent({ model, tools, checkpointer, middleware }),
);
conformance("LangChain createAgent", play, { ...LANGCHAIN, approval: true });
