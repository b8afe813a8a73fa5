import { type CanvasModel, lookupExisting, type Point } from "@gesso/canvas-doc";
import { buildCanvasOverview, buildCanvasScene, getNodeDetail, searchNodes } from "@gesso/ops";
import {
  type CanvasOverview,
  type CanvasScene,
  findActiveTab,
  type NodeLookupResult,
  type NodePage,
  type nodeQuerySchema,
  userFocusSchema,
  type WithRevision,
} from "@gesso/protocol";
import type { z } from "zod";
import type { Caller } from "../../auth/caller.ts";
import { formatRevision } from "../../events/revision.ts";
import type { Room } from "../../rooms/room.ts";
import type { ServiceDependencies } from "../dependencies.ts";

export function searchCanvasNodes(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  query: z.output<typeof nodeQuerySchema>,
): Promise<WithRevision<NodePage>> {
  return queryCanvas(dependencies, caller, canvasId, (canvas, now) =>
    searchNodes(canvas, query, now),
  );
}

export function lookupCanvasNodes(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  nodeIds: string[],
): Promise<WithRevision<NodeLookupResult>> {
  const uniqueIds = [...new Set(nodeIds)];
  return queryCanvas(dependencies, caller, canvasId, (canvas, now) => ({
    nodes: lookupExisting(uniqueIds, (id) => canvas.node(id)).map((node) =>
      getNodeDetail(canvas, node, now),
    ),
    missing: uniqueIds.filter((id) => !canvas.node(id)),
  }));
}

/** Without `x` and `y`, the focus is the center of the canvas. If only one is missing, it is 0. */
export function getCanvasOverview(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { x, y }: Partial<Point>,
): Promise<WithRevision<CanvasOverview>> {
  const focus = (x ?? y) === undefined ? undefined : { x: x ?? 0, y: y ?? 0 };
  return queryCanvas(dependencies, caller, canvasId, (canvas, now) =>
    buildCanvasOverview(canvas, focus, now),
  );
}

/** Fields that `userFocus` omits default to the presence state of the caller's active tab. */
export function getCanvasScene(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  userFocus: z.output<typeof userFocusSchema>,
): Promise<WithRevision<CanvasScene>> {
  return queryCanvas(dependencies, caller, canvasId, (canvas, now, { presence }) => {
    const activeTab = findActiveTab(presence.getTabStates(caller.person));
    const tabFocus = userFocusSchema.safeParse(activeTab).data;
    return buildCanvasScene(canvas, { ...tabFocus, ...userFocus }, caller.person, now);
  });
}

/** Runs `runQuery` in the room's queue, and adds the revision that it read to its result. */
function queryCanvas<Result>(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  runQuery: (canvas: CanvasModel, now: number, room: Room) => Result,
): Promise<WithRevision<Result>> {
  return rooms.runInTransaction(caller, canvasId, "read", async (commit, room) => ({
    ...runQuery(await commit.getIndexedDocument(), commit.now, room),
    canvasRevision: formatRevision(commit.record.revision).canvasRevision,
  }));
}
