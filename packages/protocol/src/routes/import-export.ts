import { z } from "zod";
import { bulkImportResultSchema, importPendingSchema, importResultSchema } from "../api/imports.ts";
import { SKIPPED_ROOTS_HEADER } from "../api/skipped-roots-header.ts";
import { envelopeFields } from "../plans/envelope.ts";
import { defineContracts } from "./contract.ts";

/** libvips renders an SVG once per tile of this size, so one more pixel triples the cost. */
const RENDER_TILE_SIZE_PX = 2000;

const dryRunSchema = z
  .stringbool()
  .default(false)
  .describe("Validate and report, without storing. Defaults to false.");

const regionCoordinateSchema = z.coerce.number<string>().min(-2e12).max(2e12);
const regionSchema = z
  .string()
  .regex(/^[^,]+(,[^,]+){3}$/, "expected x,y,width,height")
  .transform((text) => {
    const [x = "", y = "", width = "", height = ""] = text.split(",");
    return { x, y, width, height };
  })
  .pipe(
    z.object({
      x: regionCoordinateSchema,
      y: regionCoordinateSchema,
      width: regionCoordinateSchema.min(1),
      height: regionCoordinateSchema.min(1),
    }),
  );

const exportQuerySchema = z.object({
  format: z.enum(["jsoncanvas", "canvasdata", "svg", "png"]).default("canvasdata"),
  media: z
    .enum(["all", "fitting", "none"])
    .default("all")
    .describe(
      "For a JSON format: which assets to inline. `all` fails if the file would exceed the import size limit.",
    ),
  region: regionSchema.optional().describe("For an image: x,y,width,height in canvas coordinates."),
  nodeIds: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("For an image: render only these nodes. Repeat the parameter, or use commas."),
  labels: z
    .stringbool()
    .default(false)
    .describe("For an image: label each node with its id. Defaults to false."),
  maxSize: z.coerce
    .number<number>()
    .int()
    .min(16)
    .max(2 * RENDER_TILE_SIZE_PX)
    .default(RENDER_TILE_SIZE_PX)
    .describe("For an image: the maximum length of its longer side, in pixels."),
});

export const IMPORT_EXPORT_CONTRACTS = defineContracts("import-export", [
  {
    operationId: "importCanvas",
    method: "post",
    path: "/api/canvas/:id/import",
    summary: "Replace the content with a JSON Canvas, canvasData or Cowart file, as one event",
    hasBinaryBody: true,
    query: z.object({
      dryRun: dryRunSchema,
      operationId: envelopeFields.operationId.optional(),
      baseCanvasRevision: envelopeFields.baseCanvasRevision,
    }),
    responses: { 200: importResultSchema, 202: importPendingSchema },
  },
  {
    operationId: "bulkImportCanvases",
    method: "post",
    path: "/api/import",
    summary: "Create one canvas for each `{id, owner, canvasData}` record in a JSON Lines body",
    hasBinaryBody: true,
    query: z.object({ dryRun: dryRunSchema }),
    responses: { 200: bulkImportResultSchema },
  },
  {
    operationId: "exportCanvas",
    method: "get",
    path: "/api/canvas/:id/export",
    summary: "Export the canvas as a JSON file or an image",
    query: exportQuerySchema,
    responseContentTypes: ["application/json", "image/svg+xml", "image/png"],
    responseHeaders: {
      "Gesso-Assets-Left-Out": "For a JSON format: the number of assets that are not inlined.",
      "Gesso-Region": "For an image: the rendered x,y,width,height in canvas coordinates.",
      [SKIPPED_ROOTS_HEADER]: "`SkippedRoots` as JSON. Absent if the canvas has no custom roots.",
    },
  },
]);
