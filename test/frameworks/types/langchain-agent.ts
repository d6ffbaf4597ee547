import { createAgent } from "langchain";
import { toLangChain } from "../../../references/langchain.js";
import { free } from "./tools.js";

createAgent({ model: "openai:any", tools: [toLangChain(free)] });
