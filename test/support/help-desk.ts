/** An invented app, whose functions have each kind of type that `--from` reads. */
export const HELP_DESK = {
  "src/types.ts": `
export enum Priority {
  Low = "low",
  High = "high",
}
export enum Level {
  First,
  Second,
}
export type Status = "open" | "closed";
export type TicketId = string & { readonly __brand: "TicketId" };

interface Dated {
  /** When it was opened. */
  createdAt: Date;
}
export interface Ticket extends Dated {
  id: number;
  subject: string;
  status: Status;
  assignee: string | null;
  tags: readonly string[];
  replies?: Ticket[];
}
interface Addressed {
  /** Who asked. */
  requester: { email: string; name?: string };
}
export interface NewTicket extends Addressed {
  /** One line. */
  subject: string;
  priority: Priority;
  level?: Level;
  fields?: Record<string, number | boolean>;
  due?: Date | null;
  reminders: { at: Date }[];
  onSaved?: () => void;
}
export type Target =
  | { kind: "user"; email: string }
  | { kind: "team"; id: number };
`,
  "src/store.ts": `
import { rmSync } from "node:fs";
import type { Ticket } from "./types.js";

export class Store {
  readonly #rows: Ticket[] = [1, 2, 3].map((id) => ({
    id,
    subject: \`Printer \${id}\`,
    status: id < 3 ? "open" : "closed",
    assignee: null,
    tags: [],
    createdAt: new Date(0),
  }));
  all(): Ticket[] {
    return this.#rows;
  }
  drop(id: number): void {
    rmSync(\`tickets/\${id}.json\`);
  }
}

export const store = new Store();
`,
  "src/tickets.ts": `
import type { Store } from "./store.js";
import type { NewTicket, Status, Target, Ticket, TicketId } from "./types.js";
import { Priority } from "./types.js";

const LATELY = 7;

/**
 * Find tickets by the words in their
 * subject. It's "exact": \`*\` is no wildcard.
 * @param query - Words to look for
 * @param status Only tickets in this state
 */
export function searchTickets(store: Store, query: string, status: Status = "open"): Ticket[] {
  return store.all().filter((each) => each.subject.includes(query) && each.status === status);
}

/** Get one ticket. */
export const getTicket = async (store: Store, id: number, signal?: AbortSignal) =>
  signal instanceof AbortSignal ? store.all().find((each) => each.id === id) : undefined;

/** Open a ticket. */
export async function createTicket(ticket: NewTicket) {
  const dates = [ticket.due, ...ticket.reminders.map(({ at }) => at)];
  return { keys: Object.keys(ticket), times: dates.map((each) => each?.getTime() ?? null) };
}

/**
 * Count recent tickets.
 * @param options.days How far back to look
 */
export function countTickets({ days = LATELY, since, signal }: { days?: number; since?: Date; signal?: AbortSignal } = {}): string {
  return \`\${days} \${since?.getTime()} \${signal?.aborted}\`;
}

/** Hand a ticket to a person or a team. */
export function assignTicket(id: TicketId, to: Target, priority = Priority.Low, ...notes: string[]): string | undefined {
  return notes.length > 0 ? [id, to.kind, priority, ...notes].join() : undefined;
}

/** Get the oldest ticket out of the way. */
export function getRidOfOldest(store: Store): void {
  store.drop(1);
}

/** List some subjects. */
export default function listSubjects(apiKey: string, limit = 2): string[] {
  return [apiKey, String(limit)];
}
`,
};
