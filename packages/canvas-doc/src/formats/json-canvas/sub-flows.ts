import { detachNode } from "../../read/hierarchy.ts";
import { addPoints, ORIGIN, type Point, subtractPoints } from "../../values/geometry.ts";
import { isEqualJson, isObject, type JsonObject, toJsonObject } from "../../values/json.ts";
import { type CanvasNode, getParentId } from "../../values/node.ts";

/**
 * Converts the absolute positions of exported children back to relative ones. A child has
 * `gesso.relativePosition`. Without it, as in files from version 0.1.0, `x` and `y` are relative.
 *
 * @param fileNodes The items of the file from which `nodes` were read, in the same order.
 */
export function restoreRelativePositions(
  nodes: CanvasNode[],
  fileNodes: JsonObject[],
): CanvasNode[] {
  const positionsById = new Map(nodes.map(({ id, position }) => [id, position]));
  return nodes.map((node, index) => {
    const { relativePosition } = toJsonObject(fileNodes[index]?.gesso);
    if (!isObject(relativePosition)) return node;
    const parentPosition = positionsById.get(getParentId(node) ?? "");
    if (!parentPosition) return detachNode(node, ORIGIN);
    // Subtraction can add a rounding error, so the exported value is used if it still applies.
    const exportedPosition: Point = {
      x: Number(relativePosition.x),
      y: Number(relativePosition.y),
    };
    const isUnmoved = isEqualJson(addPoints(parentPosition, exportedPosition), node.position);
    const position = isUnmoved ? exportedPosition : subtractPoints(node.position, parentPosition);
    return { ...node, position };
  });
}
