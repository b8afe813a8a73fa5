import { type FieldPath, getOwnProperty, isObject } from "@gesso/canvas-doc";
import { createFieldError, parseInput } from "@gesso/protocol";
import { z } from "zod";

type JsonSchema = z.core.JSONSchema.JSONSchema;
type CompiledInputSchema = {
  zodSchema: z.ZodType<Record<string, unknown>>;
  jsonSchema: JsonSchema;
};

const schemaCache = new WeakMap<z.ZodRawShape, CompiledInputSchema>();

function compileInputSchema(fields: z.ZodRawShape): CompiledInputSchema {
  const cachedSchema = schemaCache.get(fields);
  if (cachedSchema) return cachedSchema;
  const zodSchema = z.strictObject(fields);
  const { $schema: _, ...jsonSchema } = z.toJSONSchema(zodSchema, { io: "input" });
  schemaCache.set(fields, { zodSchema, jsonSchema });
  return { zodSchema, jsonSchema };
}

/** Returns the JSON Schema of an object with `fields` and no additional properties. */
export function getInputJsonSchema(fields: z.ZodRawShape): JsonSchema {
  return compileInputSchema(fields).jsonSchema;
}

/** Coerces unambiguous type mismatches in `input`, then validates it against `fields`. */
export function parseToolInput(fields: z.ZodRawShape, input: unknown): Record<string, unknown> {
  const { zodSchema, jsonSchema } = compileInputSchema(fields);
  return parseInput(zodSchema, coerceToolInput(input ?? {}, jsonSchema, []));
}

/** Models often send arrays and numbers as JSON strings, and null for omitted fields. */
function coerceToolInput(rawValue: unknown, schema: unknown, path: FieldPath): unknown {
  const type = getOwnProperty(schema, "type");
  const value =
    typeof rawValue === "string" && typeof type === "string" && type !== "string"
      ? parseJsonString(rawValue, type, path)
      : rawValue;
  if (Array.isArray(value)) {
    return value.map((item, index) =>
      coerceToolInput(item, getOwnProperty(schema, "items"), [...path, index]),
    );
  }
  if (!isObject(value) || type !== "object") return value;
  const entries = Object.entries(value).flatMap(([key, item]) => {
    const fieldSchema = getOwnProperty(getOwnProperty(schema, "properties"), key);
    if (fieldSchema && item === null) return [];
    return [
      [
        key,
        coerceToolInput(item, fieldSchema ?? getOwnProperty(schema, "additionalProperties"), [
          ...path,
          key,
        ]),
      ],
    ];
  });
  return Object.fromEntries(entries);
}

function parseJsonString(text: string, type: string, path: FieldPath): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw createFieldError(path, `must be a JSON ${type}, but is a string that is not valid JSON`);
  }
}
