import type { z } from "zod";

/** Makes `schema` parse an invalid value as `undefined`, for input from untrusted peers. */
export const toLenientSchema = <T extends z.ZodType>(schema: T) =>
  schema.optional().catch(undefined);
