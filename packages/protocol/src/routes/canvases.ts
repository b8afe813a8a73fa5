import { z } from "zod";
import {
  canvasContentSchema,
  canvasListSchema,
  canvasSummarySchema,
  changeFeedSchema,
  trashListSchema,
} from "../api/canvases.ts";
import { deletedResourceSchema } from "../api/fields.ts";
import { saveResultSchema } from "../api/results.ts";
import { personNameSchema } from "../tokens/claims.ts";
import { defineContracts } from "./contract.ts";
import {
  canvasIdSchema,
  canvasTitleSchema,
  deferredCanvasDataSchema,
  pageSizeSchema,
} from "./inputs.ts";

const epochSchema = z
  .string()
  .optional()
  .describe("Selects one of the canvases that have had this id, by its `epoch` in the trash list.");

export const CANVAS_CONTRACTS = defineContracts("canvases", [
  {
    operationId: "createCanvas",
    method: "post",
    path: "/api/canvas",
    summary: "Create a canvas owned by the caller",
    hasLargeBody: true,
    body: z.strictObject({
      id: canvasIdSchema.optional(),
      title: canvasTitleSchema.default(""),
      owner: personNameSchema.optional().describe("Requires a service token."),
      canvasData: deferredCanvasDataSchema.optional(),
    }),
    responses: { 201: canvasSummarySchema },
  },
  {
    operationId: "listCanvases",
    method: "get",
    path: "/api/canvas",
    summary: "List the caller's canvases or, with a service token, the tenant's",
    query: z.object({
      after: z.string().optional().describe("The previous page's `nextCursor`."),
      limit: pageSizeSchema,
    }),
    responses: { 200: canvasListSchema },
  },
  {
    operationId: "getCanvas",
    method: "get",
    path: "/api/canvas/:id",
    summary: "Get a canvas's content at the current or an earlier revision",
    query: z.object({ revision: z.string().optional() }),
    responses: { 200: canvasContentSchema },
  },
  {
    operationId: "renameCanvas",
    method: "patch",
    path: "/api/canvas/:id",
    summary: "Rename a canvas",
    body: z.strictObject({ title: canvasTitleSchema }),
    responses: { 200: canvasSummarySchema },
  },
  {
    operationId: "deleteCanvas",
    method: "delete",
    path: "/api/canvas/:id",
    summary:
      "Move a canvas to the trash for 30 days or, with `permanent`, erase it with its log and assets",
    query: z.object({ permanent: z.stringbool().optional(), epoch: epochSchema }),
    responses: { 200: deletedResourceSchema },
  },
  {
    operationId: "undeleteCanvas",
    method: "post",
    path: "/api/canvas/:id/undelete",
    summary: "Bring a canvas back from the trash",
    query: z.object({ epoch: epochSchema }),
    responses: { 200: canvasSummarySchema },
  },
  {
    operationId: "listTrash",
    method: "get",
    path: "/api/trash",
    summary:
      "List the trashed canvases that the caller owns or, with a service token, the tenant's",
    query: z.object({
      after: z.string().optional().describe("The previous page's `nextCursor`."),
      limit: pageSizeSchema,
    }),
    responses: { 200: trashListSchema },
  },
  {
    operationId: "saveCanvas",
    method: "put",
    path: "/api/canvas/:id",
    summary: "Save a whole canvas by writing the fields that differ. A stale base requires `merge`",
    hasLargeBody: true,
    body: z
      .strictObject({
        canvasData: deferredCanvasDataSchema,
        baseCanvasRevision: z.string().describe("The revision that canvasData was derived from."),
        merge: z
          .boolean()
          .optional()
          .describe("Merges with the changes since the base. The same request is applied once."),
        textFields: z
          .array(z.string().min(1).max(1000))
          .max(100)
          .optional()
          .describe("Dotted paths under a node's data of further strings to merge by character."),
      })
      .refine(({ merge, textFields }) => merge || !textFields, {
        path: ["textFields"],
        error: "requires merge: true",
      }),
    responses: { 200: saveResultSchema },
  },
  {
    operationId: "listChanges",
    method: "get",
    path: "/api/changes",
    summary: "List changed and deleted canvases, oldest change first. Requires a service token",
    query: z.object({
      after: z.string().optional().describe("The previous page's `cursor`."),
      limit: pageSizeSchema,
    }),
    responses: { 200: changeFeedSchema },
  },
]);
