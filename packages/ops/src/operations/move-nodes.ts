import {
  type CanvasNode,
  type CanvasView,
  includeContents,
  omitContents,
  type Point,
  setAbsolutePositions,
} from "@gesso/canvas-doc";
import {
  createFieldError,
  idSchema,
  MAX_NODES_PER_PLAN,
  pointSchema,
  targetFields,
} from "@gesso/protocol";
import { z } from "zod";
import { computeLayout, LAYOUTS } from "../placement/layouts.ts";
import { findLayoutPositions, findMovePositions } from "../placement/move-positions.ts";
import { defineOperation } from "../plan/operation.ts";
import { getTargetIds, requireNode, requireTargets } from "../plan/targets.ts";

export const moveNodesOperation = defineOperation({
  name: "move_nodes",
  description:
    "Moves nodes to the specified positions, or arranges them in a layout. A group, a slot or a parent moves with its contents. A moved node never overlaps another. To show a node to the user, use a view operation.",
  fields: {
    positions: z
      .record(idSchema, pointSchema)
      .optional()
      .describe("The new top-left corner of each node, by id, in canvas coordinates."),
    layout: z
      .enum(LAYOUTS)
      .optional()
      .describe(
        "Arranges sourceNodeIds, instead of positions. The contents of a listed node stay in it.",
      ),
    columns: z
      .int()
      .positive()
      .max(MAX_NODES_PER_PLAN)
      .optional()
      .describe("The column count of the grid layout."),
    ...targetFields,
  },
  contract: { sideEffect: "batch_layout", tier: "medium", dataClass: "layout" },
  computeChanges(draft, plan) {
    const { positions, layout, columns } = plan;
    const targetIds = positions ? Object.keys(positions) : getTargetIds(plan);
    if (positions && layout)
      throw createFieldError(["layout"], "cannot be combined with positions: set only one of them");
    let newPositions: Map<string, Point>;
    if (positions) newPositions = findMovePositions(draft, resolvePositions(draft, positions));
    else if (layout) {
      requireTargets(draft, plan);
      const nodes = omitContents(draft, targetIds);
      newPositions = findLayoutPositions(draft, computeLayout(draft, nodes, layout, columns));
    } else throw createFieldError(["positions"], "or layout is required");
    const carriedIds = includeContents(draft, targetIds).map(({ id }) => id);
    setAbsolutePositions(draft, newPositions);
    // Moving several nodes is high risk. The policy raises the tier, since it counts per batch.
    return { targetIds, carriedIds };
  },
});

function resolvePositions(
  canvas: CanvasView,
  positions: Record<string, Point>,
): Map<CanvasNode, Point> {
  const entries = Object.entries(positions);
  if (!entries.length) throw createFieldError(["positions"], "must contain at least one node id");
  if (entries.length > MAX_NODES_PER_PLAN) {
    throw createFieldError(
      ["positions"],
      `has ${entries.length} entries, but the limit is ${MAX_NODES_PER_PLAN}`,
      "too_large",
    );
  }
  return new Map(
    entries.map(([id, position]) => [requireNode(canvas, id, ["positions", id]), position]),
  );
}
