import type { Viewport } from "./geometry.ts";
import { InputError } from "./input-error.ts";
import type { Json } from "./json.ts";
import { requireObject } from "./node.ts";

export function parseViewport(value: Json | undefined): Viewport {
  const viewport = requireObject(value);
  for (const key of ["x", "y", "zoom"]) {
    if (typeof viewport[key] !== "number") throw new InputError([key], "must be a number");
  }
  if ((viewport.zoom as number) <= 0) throw new InputError(["zoom"], "must be greater than 0");
  return viewport as Viewport;
}
