import type { Json } from "./json.ts";

/** A write that lost to a concurrent write. Exactly one of `nodeId` and `edgeId` is set. */
export type Conflict = {
  nodeId?: string;
  edgeId?: string;
  /** The keys that lead to the value, joined by dots. It is empty for the node or edge itself. */
  path: string;
  /** The value that was written. Undefined if the write was a removal. */
  lostValue?: Json;
  /** The value that stays. Undefined if it was removed, or its node or edge was deleted. */
  currentValue?: Json;
};
