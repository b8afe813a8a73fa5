import { IMPORT_FORMATS } from "@gesso/canvas-doc";
import { z } from "zod";
import { approvalPendingSchema } from "./approvals.ts";
import { errorBodySchema } from "./error.ts";
import { operationResultSchema } from "./results.ts";

const importReportFields = {
  nodeCount: z.int(),
  edgeCount: z.int(),
  assetCount: z.int().describe("The number of files that were stored as assets."),
  warnings: z
    .array(z.object({ path: z.string(), message: z.string() }))
    .describe(
      "Content that could not be imported. After 200 warnings, a final one counts the others.",
    ),
};
const fileImportReportFields = { format: z.enum(IMPORT_FORMATS), ...importReportFields };

export const importResultSchema = operationResultSchema.extend(fileImportReportFields);
export type ImportResult = z.output<typeof importResultSchema>;

export const importPendingSchema = approvalPendingSchema.extend(fileImportReportFields);
export type ImportPending = z.output<typeof importPendingSchema>;

export const importLineResultSchema = z
  .object({
    line: z.int().describe("The 1-based line number."),
    id: z.string().optional(),
    status: z
      .enum(["created", "skipped", "failed"])
      .describe("`skipped` if an identical record has already been imported."),
    error: errorBodySchema.optional(),
  })
  .extend(z.object(importReportFields).partial().shape);
export type ImportLineResult = z.output<typeof importLineResultSchema>;

export const bulkImportResultSchema = z.object({
  dryRun: z.boolean(),
  results: z.array(importLineResultSchema),
});
export type BulkImportResult = z.output<typeof bulkImportResultSchema>;
