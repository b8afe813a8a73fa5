import { randomUUID } from "node:crypto";
import { type CanvasViewOperationPlan, parseViewPlan, type ViewDelivery } from "@gesso/protocol";
import type { Session } from "../session/session.ts";

type ViewOperationDraft = Omit<CanvasViewOperationPlan, "viewOperationId">;

export function writeViewPart(
  { parts, canvas }: Session,
  view: ViewOperationDraft,
): CanvasViewOperationPlan {
  const viewOperationId = `view_${randomUUID()}`;
  const plan = parseViewPlan({ ...view, viewOperationId, projectId: canvas.id, persist: false });
  parts?.("canvasViewOperation", viewOperationId, plan);
  return plan;
}

/** Sends `view` on the chat stream and through presence. Tabs deduplicate by `viewOperationId`. */
export async function sendViewOperation(
  session: Session,
  view: ViewOperationDraft,
): Promise<ViewDelivery> {
  const delivery = await session.canvas.view(writeViewPart(session, view));
  const isDeliveredByStream = session.parts && delivery.reason === "no_open_tab";
  return isDeliveredByStream
    ? { viewOperationId: delivery.viewOperationId, delivered: true }
    : delivery;
}
