import type { CanvasDataInput } from "@gesso/canvas-doc";
import { z } from "zod";
import { isCanvasId } from "../common/canvas-id.ts";
import type { CanvasViewOperationPlan } from "../view/view-plan.ts";

export const canvasIdSchema = z
  .string()
  .refine(
    isCanvasId,
    "expected 1 to 128 letters, digits and _ . : @ ~ -, starting with a letter, digit or _",
  );

export const canvasTitleSchema = z.string().max(500);

export const pageSizeSchema = z.coerce.number<number>().int().min(1).max(1000).default(100);

/**
 * A value that a client must send as `Input`, but that the route passes on as `unknown`. Its
 * service validates it, which allows time slicing and more specific errors.
 */
function createDeferredSchema<Input>(): z.ZodType<unknown, Input> {
  return z.unknown() as z.ZodType<unknown, Input>;
}

export const deferredCanvasDataSchema = createDeferredSchema<CanvasDataInput>();
export const deferredViewPlanSchema = createDeferredSchema<CanvasViewOperationPlan>();

// The operation registry, which defines the valid plans and names, is in a higher layer.
export const deferredPlanSchema = createDeferredSchema<{
  operation: string;
  operationId: string;
}>();
export const deferredOperationNameSchema = z.string();
