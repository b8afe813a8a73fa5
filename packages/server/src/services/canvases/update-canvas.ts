import type { CanvasSummary } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { getEventActor } from "../../events/event.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { toCanvasSummary } from "./read-canvases.ts";

export function renameCanvas(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  title: string,
): Promise<CanvasSummary> {
  return rooms.runInTransaction(caller, canvasId, "edit", (commit) => {
    commit.appendEvent({ kind: "renamed", ...getEventActor(caller), detail: { title } });
    return toCanvasSummary(commit.record, caller);
  });
}
