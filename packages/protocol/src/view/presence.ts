import { z } from "zod";
import { toLenientSchema } from "../common/lenient.ts";
import { viewPlanSchema } from "./view-plan.ts";

const presencePointSchema = z.object({ x: z.number(), y: z.number() });
const presenceSizeSchema = z.object({
  width: z.number().nonnegative(),
  height: z.number().nonnegative(),
});
const presenceIdsSchema = z.array(z.string());

/** A viewport with the screen size in pixels. */
export const screenViewportSchema = z.object({
  ...presencePointSchema.shape,
  zoom: z.number().positive(),
  ...presenceSizeSchema.shape,
});
export type CanvasViewportContext = z.output<typeof screenViewportSchema>;

const presenceStateSchema = z.object({
  /** In canvas coordinates. */
  cursor: toLenientSchema(presencePointSchema),
  selectedNodeIds: toLenientSchema(presenceIdsSchema),
  viewport: toLenientSchema(screenViewportSchema),
  /** The current geometry of nodes being dragged or resized. It is written only on drop. */
  drag: toLenientSchema(
    z.array(
      z.object({
        id: z.string(),
        position: presencePointSchema.optional(),
        size: presenceSizeSchema.optional(),
      }),
    ),
  ),
  /** A description of an agent's current action, and the ids of the nodes involved. */
  activity: toLenientSchema(z.object({ text: z.string(), nodeIds: presenceIdsSchema.optional() })),
  /** Orders one user's tabs: the tab with the highest value is the active one. */
  activeAt: toLenientSchema(z.number()),
  /** True if the user has disabled the agent's view operations. */
  viewOperationsOff: toLenientSchema(z.boolean()),
  /** `tab` is the client id of the only tab that may run `plan`, so no later tab replays it. */
  viewOperations: toLenientSchema(z.array(z.object({ tab: z.number(), plan: viewPlanSchema }))),
  /** True for a synthetic state that only relays view operations from the HTTP route. */
  relay: toLenientSchema(z.boolean()),
});

/** A client's awareness state. The server adds `identity`. */
export type PresenceState = z.output<typeof presenceStateSchema>;

export function parsePresenceState(state: unknown): PresenceState {
  return presenceStateSchema.catch({}).parse(state);
}

/** Returns the most recently used of one user's `tabs`, given as `[clientId, state]` pairs. */
export function findActiveTab(
  tabs: Iterable<[number, unknown]>,
): (PresenceState & { clientId: number }) | undefined {
  return [...tabs]
    .map(([clientId, state]) => ({ ...parsePresenceState(state), clientId }))
    .sort((a, b) => (a.activeAt ?? 0) - (b.activeAt ?? 0) || a.clientId - b.clientId)
    .at(-1);
}

export const viewDeliverySchema = z.object({
  viewOperationId: z.string(),
  delivered: z.boolean().describe("Whether the view operation was sent to one of the user's tabs."),
  reason: z.enum(["no_open_tab", "turned_off"]).optional().describe("Why it was not delivered."),
});
export type ViewDelivery = z.output<typeof viewDeliverySchema>;

export function createViewDelivery(
  tab: PresenceState | undefined,
  viewOperationId: string,
): ViewDelivery {
  const reason = !tab ? "no_open_tab" : tab.viewOperationsOff ? "turned_off" : undefined;
  return { viewOperationId, delivered: !reason, ...(reason && { reason }) };
}
