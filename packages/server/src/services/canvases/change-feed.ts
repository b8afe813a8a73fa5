import { type ChangeFeed, GessoError } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { StorageUnwritableError } from "../../common/errors.ts";
import { formatRevision } from "../../events/revision.ts";
import { parseFeedCursor } from "../../storage/rows.ts";
import type { ServiceDependencies } from "../dependencies.ts";

// A cursor is `POSITION.GENERATION`. Each run of a server is a generation, whose highest position
// is stored before it is returned. A store that was restored, by whatever means, therefore has no
// record of the cursors that were issued after its backup.

/** Lists the tenant's changed and deleted canvases, oldest change first. */
export async function readChangeFeed(
  dependencies: ServiceDependencies,
  caller: Caller,
  { after = "", limit }: { after?: string; limit: number },
): Promise<ChangeFeed> {
  if (!caller.service || caller.canvas !== undefined) {
    const message =
      "The change feed requires a service token that is not restricted to one canvas.";
    throw new GessoError("forbidden", message);
  }
  const { store, feedGeneration } = dependencies;
  const position = after ? await requireIssuedPosition(dependencies, after) : undefined;
  const entries = await store.readChangeFeed(caller.tenant, position, limit + 1);
  const page = entries.slice(0, limit);
  const changes = page.map(({ canvasId, at, record }) => ({
    canvasId,
    deleted: !record,
    ...(record ? formatRevision(record.revision) : { canvasUpdatedAt: new Date(at).toISOString() }),
  }));
  const lastPosition = Number(page.at(-1)?.cursor ?? 0);
  if (lastPosition) {
    await store.saveFeedGeneration({ id: feedGeneration.id, lastPosition }).catch((error) => {
      if (!(error instanceof StorageUnwritableError)) throw error;
      feedGeneration.unsavedPosition = Math.max(feedGeneration.unsavedPosition, lastPosition);
    });
  }
  const cursor = lastPosition ? `${lastPosition}.${feedGeneration.id}` : after;
  return { changes, cursor, hasMore: entries.length > limit };
}

async function requireIssuedPosition(
  { store, feedGeneration }: ServiceDependencies,
  cursor: string,
): Promise<string> {
  const [, positionText = cursor, generationId = ""] = /^(\d+)\.([\da-f]+)$/.exec(cursor) ?? [];
  const position = parseFeedCursor(positionText);
  if (generationId === feedGeneration.id && position <= feedGeneration.unsavedPosition)
    return positionText;
  const generation = (await store.listFeedGenerations()).find(({ id }) => id === generationId);
  if (generation && position <= generation.lastPosition) return positionText;
  throw new GessoError(
    "cursor_expired",
    "The cursor in `after` is unknown to this store, which was restored from a backup or replaced. Read the feed again without `after`, and remove every canvas that it does not list.",
    { path: "after" },
  );
}
