import { z } from "zod";
import {
  canvasOverviewSchema,
  canvasSceneSchema,
  nodeLookupResultSchema,
  nodePageSchema,
} from "../api/nodes.ts";
import { userFocusSchema } from "../context/scene.ts";
import { nodeQuerySchema } from "../context/search.ts";
import { defineContracts } from "./contract.ts";

const focusCoordinateSchema = z.coerce.number<number>().min(-1e21).max(1e21).optional();

export const NODE_CONTRACTS = defineContracts("nodes", [
  {
    operationId: "searchNodes",
    method: "get",
    path: "/api/canvas/:id/nodes",
    summary: "List or search nodes, with pagination",
    query: nodeQuerySchema.extend({
      after: z.string().optional().describe("The same as `cursor`, named as in the other lists."),
    }),
    responses: { 200: nodePageSchema },
  },
  {
    operationId: "lookupNodes",
    method: "post",
    path: "/api/canvas/:id/nodes/lookup",
    summary: "Get nodes by id, with their annotations and edges",
    isReadOnly: true,
    body: z.strictObject({ nodeIds: z.array(z.string()).max(100) }),
    responses: { 200: nodeLookupResultSchema },
  },
  {
    operationId: "getOverview",
    method: "get",
    path: "/api/canvas/:id/overview",
    summary: "Get the nodes near a point, and counts of the other nodes by direction",
    query: z.object({ x: focusCoordinateSchema, y: focusCoordinateSchema }),
    responses: { 200: canvasOverviewSchema },
  },
  {
    operationId: "getScene",
    method: "post",
    path: "/api/canvas/:id/scene",
    summary: "Get the selected and visible nodes. Omitted fields default to the caller's presence",
    isReadOnly: true,
    body: userFocusSchema,
    responses: { 200: canvasSceneSchema },
  },
]);
