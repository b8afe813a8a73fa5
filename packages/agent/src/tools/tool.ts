import type { AgentAccess, RiskTier } from "@gesso/protocol";
import { z } from "zod";
import type { ToolCall } from "../execution/tool-call.ts";
import type { MediaFile } from "../media/provider.ts";
import type { Session } from "../session/session.ts";

export type ToolOutput = Record<string, unknown> & { image?: MediaFile };

export interface CanvasTool<Fields extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  fields: Fields;
  /** `view` changes only the viewport. `add` never modifies or deletes existing content. */
  effect: "read" | "view" | "add" | "modify";
  /** The minimum risk tier of the tool's plans. Undefined if it submits none. */
  tier?: RiskTier;
  /** Whether a token with `access` is offered this tool. Defaults to true. */
  isAvailable?(access: AgentAccess): boolean;
  run(input: z.output<z.ZodObject<Fields>>, session: Session, call: ToolCall): Promise<ToolOutput>;
}

export function defineTool<Fields extends z.ZodRawShape>(tool: CanvasTool<Fields>): CanvasTool {
  return tool as unknown as CanvasTool;
}

export const toolIdSchema = z.string().min(1).max(256);
