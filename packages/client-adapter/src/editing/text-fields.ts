import { type Field, parseFieldPath } from "@gesso/canvas-doc";
import { createFieldError } from "@gesso/protocol";

/** The path of a string under a node's `data`: keys joined by dots, or an array of keys. */
export type TextPath = string | readonly string[];

/** Returns the keys of `path`. `argumentPath` names the argument in an error. */
export function parseTextPath(
  path: TextPath,
  argumentPath: (string | number)[] = ["path"],
): readonly string[] {
  const keys: unknown = typeof path === "string" && path ? path.split(".") : path;
  if (Array.isArray(keys) && keys.length && keys.every((key) => typeof key === "string"))
    return [...keys];
  throw createFieldError(
    argumentPath,
    `must be a dotted path under data, or a non-empty array of keys, but is ${JSON.stringify(path)}`,
  );
}

/** Returns the keys of each path in the option `textFields`. */
export function parseTextFields(textFields: readonly TextPath[] = []): (readonly string[])[] {
  if (Array.isArray(textFields))
    return textFields.map((path, index) => parseTextPath(path, ["textFields", index]));
  throw createFieldError(
    ["textFields"],
    `must be an array of paths, such as ["prompt"], but has type ${typeof textFields}`,
  );
}

/** The strings that a replica's callers have named, and that it therefore writes by character. */
export class TextFieldRegistry {
  readonly #names = new Set<string>();

  /** Names the string at `keys` under `data`, in the node `id` or by default in every node. */
  add(keys: readonly string[], id?: string): void {
    this.#names.add(formatName(id, ["data", ...keys]));
  }

  has = (id: string, field: Field): boolean => {
    if (!this.#names.size) return false;
    const keys = parseFieldPath(field);
    return this.#names.has(formatName(undefined, keys)) || this.#names.has(formatName(id, keys));
  };
}

function formatName(id: string | undefined, keys: readonly string[]): string {
  return JSON.stringify([id, keys]);
}
