import type { EventPage } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { requireRevision, scanEvents } from "../../storage/scan.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { toLogEntry } from "./operation-record.ts";

interface EventPageQuery {
  /** `after` and `before` are exclusive bounds: a revision or a sequence number. */
  after?: string;
  before?: string;
  order: "asc" | "desc";
  actor?: string;
  node?: string;
  limit: number;
}

export async function listCanvasEvents(
  { rooms, store }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  query: EventPageQuery,
): Promise<EventPage> {
  const record = await rooms.getAuthorizedRecord(caller, canvasId, "readHistory");
  const resolveBound = async (field: "after" | "before", defaultSeq: number): Promise<number> => {
    const bound = query[field];
    if (!bound) return defaultSeq;
    if (/^\d{1,15}$/.test(bound)) return Number(bound);
    return (await requireRevision(store, record, bound, field)).seq;
  };
  const { limit, actor, node: nodeId, order } = query;
  const events = await Array.fromAsync(
    scanEvents(store, record.key, {
      after: await resolveBound("after", 0),
      until: Math.min(record.head.seq, (await resolveBound("before", Infinity)) - 1),
      actor,
      nodeId,
      backwards: order === "desc",
      limit: limit + 1,
    }),
  );
  const page = events.slice(0, limit);
  return {
    events: page.map(toLogEntry),
    nextCursor: events.length > limit ? String(page.at(-1)?.seq) : null,
  };
}
