import { includeContents } from "@gesso/canvas-doc";
import type { Board } from "./board.ts";

/** Returns the ids of the selected nodes, and of the nodes that move with them. */
export function getSelectionWithContents({ canvas }: Board): string[] {
  return includeContents(canvas.model, canvas.selection.get()).map(({ id }) => id);
}
