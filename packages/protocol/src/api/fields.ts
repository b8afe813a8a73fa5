import type { Actor, Change } from "@gesso/canvas-doc";
import { z } from "zod";

// Field schemas that several responses share.

/** An object of type `T` whose fields are not validated. OpenAPI shows only `description`. */
export function createOpaqueObjectSchema<T>(description: string): z.ZodType<T> {
  return z.looseObject({}).describe(description) as unknown as z.ZodType<T>;
}

export const stringListSchema = z.array(z.string());
export const timestampSchema = z.iso.datetime();
export const actorSchema = createOpaqueObjectSchema<Actor>("{person, agent?}");
export const changeListSchema = z.array(
  createOpaqueObjectSchema<Change>(
    "{kind, id?, field?, annotationId?, index?, before, after, nullSide?}. field is a dotted path from the node's root. null means absent, except on the side that nullSide names.",
  ),
);
export const revisionFields = { canvasRevision: z.string(), canvasUpdatedAt: timestampSchema };
export const deletedResourceSchema = z.object({ id: z.string() });
export const skippedRootsSchema = z
  .object({
    count: z.int(),
    names: stringListSchema.describe("The first 10 names, each truncated to 40 characters."),
  })
  .describe(
    "The non-empty Yjs roots that a host added. They stay stored, but a read, a diff, an export, a restore and an import skip them.",
  );
