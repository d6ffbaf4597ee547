import { readFileSync, writeFileSync } from "node:fs";

export interface Ticket {
  id: number;
  subject: string;
  status: "open" | "closed";
}

export function loadTickets(): Ticket[] {
  return JSON.parse(readFileSync("tickets.json", "utf8")) as Ticket[];
}

function saveTickets(tickets: Ticket[]): void {
  writeFileSync("tickets.json", JSON.stringify(tickets, null, 2));
}

/**
 * Find tickets by a word in their subject.
 * @param word The word to look for
 * @param status Only tickets in this state
 */
export function searchTickets(
  word: string,
  status?: Ticket["status"],
): Ticket[] {
  const tickets = loadTickets();
  return tickets
    .filter(({ subject }) => subject.toLowerCase().includes(word.toLowerCase()))
    .filter((ticket) => !status || ticket.status === status);
}

/**
 * Delete one ticket for good. Returns whether there was one.
 * @param id The ticket's number
 */
export function deleteTicket(id: number): boolean {
  const tickets = loadTickets();
  saveTickets(tickets.filter((ticket) => ticket.id !== id));
  return tickets.some((ticket) => ticket.id === id);
}
