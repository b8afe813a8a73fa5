import { readField, withField } from "../layout/fields.ts";
import type { Size } from "../values/geometry.ts";
import { type CanvasNode, getDeclaredLength } from "../values/node.ts";

// React Flow sizes a node by `width` and `height`, on the node or in its `style`. These functions
// keep those and `size` equal, whichever of them a writer sets.

const DIMENSIONS = ["width", "height"] as const;

/** Returns a copy of `node` with `size`, and with each declared length that matched its old size. */
export function withSize(node: CanvasNode, size: Size): CanvasNode {
  let resizedNode = { ...node, size };
  for (const dimension of DIMENSIONS) {
    for (const field of [dimension, `style.${dimension}`]) {
      if (readField(node, field) === node.size[dimension])
        resizedNode = withField(resizedNode, field, size[dimension]);
    }
  }
  return resizedNode;
}

/**
 * Returns `after` with a `size` that follows its declared lengths. A length that never matched
 * `size` may mean something else to the host, so it counts only if it changed and `size` did not.
 */
export function alignSize(before: CanvasNode, after: CanvasNode): CanvasNode {
  let alignedNode = after;
  for (const dimension of DIMENSIONS) {
    const length = getDeclaredLength(after, dimension);
    if (length === undefined || length < 0) continue;
    const previousLength = getDeclaredLength(before, dimension);
    const isResized = length !== previousLength && after.size[dimension] === before.size[dimension];
    if (isResized || previousLength === before.size[dimension])
      alignedNode = withField(alignedNode, `size.${dimension}`, length);
  }
  return alignedNode;
}
