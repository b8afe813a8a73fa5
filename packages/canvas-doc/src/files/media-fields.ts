import type { CanvasData } from "../canvas-data/canvas-data.ts";
import type { FieldPath } from "../values/input-error.ts";
import type { JsonObject } from "../values/json.ts";

/** The location `parent[key]`, at any depth in a node, of a media URL or data URL. */
export type MediaField = { parent: JsonObject; key: string; path: FieldPath };

/** Keys of user-written text, which must not be rewritten even if it looks like a media URL. */
const TEXT_KEYS = new Set(["text", "title", "note", "prompt", "label"]);

/** Finds the string fields of all nodes that satisfy `isMedia`, grouped by value. */
export function findMediaFields(
  { nodes }: CanvasData,
  isMedia: (text: string) => unknown,
): Map<string, MediaField[]> {
  const fieldsByValue = new Map<string, MediaField[]>();
  const path: (string | number)[] = ["nodes"];
  const visitObject = (parent: JsonObject): void => {
    for (const key of Object.keys(parent)) {
      const value = parent[key];
      path.push(Array.isArray(parent) ? Number(key) : key);
      if (value && typeof value === "object") visitObject(value as JsonObject);
      else if (typeof value === "string" && !TEXT_KEYS.has(key) && isMedia(value)) {
        if (!fieldsByValue.has(value)) fieldsByValue.set(value, []);
        fieldsByValue.get(value)?.push({ parent, key, path: [...path] });
      }
      path.pop();
    }
  };
  for (const [index, node] of nodes.entries()) {
    path[1] = index;
    visitObject(node);
  }
  return fieldsByValue;
}
