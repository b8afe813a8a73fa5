import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { CanvasReadOptions } from "@gesso/canvas-doc";
import { mapFields } from "@gesso/client-adapter";
import { parseInput } from "@gesso/protocol";
import { z } from "zod";
import { readJsonArgument } from "../options/json-options.ts";

export type ImportMapping = CanvasReadOptions<object>;

const nameMapSchema = z.record(z.string(), z.string()).optional();
const fieldMappingSchema = z.strictObject({
  fields: nameMapSchema,
  types: nameMapSchema,
  local: z.string().array().optional(),
});

/**
 * Loads `--mapping`: `mapFields` settings as JSON, or the path of a module that exports `mapping`.
 */
export async function loadImportMapping(argument: string): Promise<ImportMapping> {
  try {
    if (!/\.m?[jt]s$/.test(argument))
      return mapFields(parseInput(fieldMappingSchema, readJsonArgument(argument)));
    const { mapping } = await import(pathToFileURL(resolve(argument)).href);
    if (typeof mapping?.toCanvas === "function") return mapping;
    throw new Error(`${argument} must export \`mapping\`, an object with a function \`toCanvas\`.`);
  } catch (cause) {
    throw new Error(`Invalid --mapping: ${(cause as Error).message}`, { cause });
  }
}
