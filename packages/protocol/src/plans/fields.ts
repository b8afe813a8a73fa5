import type { JsonObject } from "@gesso/canvas-doc";
import { SLOT_SOURCES } from "@gesso/canvas-doc";
import { z } from "zod";

export const MAX_NODES_PER_PLAN = 1000;

export const idSchema = z.string().min(1).max(256);
export const nodeIdsSchema = z.array(idSchema).max(MAX_NODES_PER_PLAN);
export const titleSchema = z.string().max(2000);
export const longTextSchema = z.string().max(200_000);

const coordinateSchema = z.number().min(-1e9).max(1e9);
export const dimensionSchema = z.number().positive().max(1e6);
export const pointSchema = z.strictObject({ x: coordinateSchema, y: coordinateSchema });
export const sizeSchema = z.strictObject({ width: dimensionSchema, height: dimensionSchema });

/** Values are not validated here, because `parsePlan` has already copied the plan as plain JSON. */
export const jsonObjectSchema = z.record(z.string(), z.unknown()) as z.ZodType<
  JsonObject,
  JsonObject
>;

export const PLACEMENTS = ["right", "left", "below", "above", "viewport-center"] as const;
const PLACEMENT_STRATEGIES = ["single", "row", "grid", "overlay", "beside_each_source"] as const;

/** The plan fields that identify the existing nodes to operate on. */
export const targetFields = {
  sourceNodeIds: nodeIdsSchema.optional().describe("The ids of the nodes to act on."),
  anchorNodeId: idSchema
    .optional()
    .describe("The id of a single node to act on, if sourceNodeIds is omitted."),
};

/** The plan fields that determine the position of new nodes. */
export const placementFields = {
  sourceNodeIds: nodeIdsSchema
    .optional()
    .describe("The ids of the nodes that the result derives from."),
  anchorNodeId: idSchema
    .optional()
    .describe("The node to place beside. The first source by default."),
  placement: z.enum(PLACEMENTS).optional().describe("The side of the anchor. Right by default."),
};

export const placementStrategySchema = z
  .enum(PLACEMENT_STRATEGIES)
  .optional()
  .describe("How several results are arranged. A row by default.");

export const targetPositionSchema = pointSchema
  .optional()
  .describe(
    "The position of the top-left corner. If it is occupied, the nearest free position is used.",
  );

export const acceptedSourcesSchema = z
  .array(z.enum(SLOT_SOURCES))
  .max(SLOT_SOURCES.length)
  .optional()
  .describe("The allowed source kinds of a result. An empty list allows all.");
