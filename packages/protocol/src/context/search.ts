import { z } from "zod";
import { idSchema } from "../plans/fields.ts";
import type { NodeSummary } from "./node-summary.ts";

export const nodeQuerySchema = z.object({
  query: z
    .string()
    .max(200)
    .optional()
    .describe(
      "Search terms that must all occur in a node's title, text, note, prompt or annotations.",
    ),
  type: idSchema.optional().describe("Only nodes of this type, such as image, text or agent-slot."),
  cursor: z.string().optional().describe("The nextCursor of the previous page."),
  limit: z.coerce.number<number>().int().min(1).max(200).default(25),
});
export type NodeQuery = z.input<typeof nodeQuerySchema>;

export type NodePage = { nodes: NodeSummary[]; total: number; nextCursor: string | null };
