import type { JsonObject } from "@gesso/canvas-doc";
import { z } from "zod";
import { ERROR_CODES } from "../common/errors.ts";
import { createOpaqueObjectSchema } from "./fields.ts";

export const errorBodySchema = z.object({
  code: z.enum(ERROR_CODES),
  message: z.string(),
  retryable: z.boolean(),
  details: createOpaqueObjectSchema<JsonObject>(
    "`path` is the path of the invalid field.",
  ).optional(),
});
