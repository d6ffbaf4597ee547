import type { Contract } from "./contract.js";

const BYTES_PER_TOKEN = 4;

/** An estimate of what a definition costs in each request. Hints and the output schema are for the client. */
export function tokensOf({
  name,
  description,
  inputSchema,
}: Partial<Record<keyof Contract, unknown>>): number {
  const sent = JSON.stringify({ name, description, inputSchema });
  return Math.ceil(Buffer.byteLength(sent) / BYTES_PER_TOKEN);
}
