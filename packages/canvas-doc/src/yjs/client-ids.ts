import type * as Y from "yjs";
import { hashJson } from "../values/json.ts";

// Yjs gives each replica a random 32-bit client id. The ranges above those mark who wrote an item.

/** The first id of each range. */
const RANGE_STARTS = {
  /** The container or the initial content of a `Y.Text`. Every replica derives the same id. */
  seed: 2 ** 32,
  /** The server's writes that settle concurrent or whole-value writes from clients. */
  reconciler: 2 ** 48 + 2 ** 33,
  /** The text that a plan inserts on a replica. Every replica derives the same id. */
  plan: 2 ** 49,
  /** The characters that the server copies. Yjs orders a concurrent insertion before a copy. */
  copy: 2 ** 50,
};

/** Returns an id in `range` from 48 bits of the hash of `content`. */
export function deriveClientId(range: "seed" | "plan", content: object): number {
  return RANGE_STARTS[range] + Number.parseInt(hashJson(content).slice(0, 12), 16);
}

export function getReconcilerClientId(doc: Y.Doc): number {
  return RANGE_STARTS.reconciler + doc.clientID;
}

export function getCopyClientId(doc: Y.Doc): number {
  return RANGE_STARTS.copy + doc.clientID;
}

export function isSeedClientId(clientId: number): boolean {
  return clientId >= RANGE_STARTS.seed && clientId < RANGE_STARTS.reconciler;
}

export function isReconcilerClientId(clientId: number): boolean {
  return clientId >= RANGE_STARTS.reconciler && clientId < RANGE_STARTS.plan;
}
