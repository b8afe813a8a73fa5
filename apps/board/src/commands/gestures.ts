import {
  computeBounds,
  containsRect,
  getNodeRect,
  isGroup,
  omitContents,
  type Point,
} from "@gesso/canvas-doc";
import type { Drag, Geometry } from "@gesso/client-adapter";
import type { Board } from "../state/board.ts";
import { getSelectionWithContents } from "../state/selection.ts";
import { runWithErrorToast } from "../ui/toasts.tsx";

export const MIN_RESIZE_SIDE = 32;

/**
 * Starts a move or resize, and returns the function that updates it. Peers see the updates through
 * presence. Releasing the pointer commits the gesture, and Escape cancels it.
 *
 * @param movedNodeIds The nodes that the gesture affects, including carried ones.
 */
export function startGesture({ canvas, scene, ui }: Board, movedNodeIds: readonly string[]) {
  const drag: Drag = canvas.startDrag();
  const abortController = new AbortController();
  function endGesture(finishDrag: () => void): void {
    abortController.abort();
    void runWithErrorToast(finishDrag);
    scene.notifyNodesMoved(movedNodeIds);
    ui.setState({ isGestureActive: false });
  }
  // Listen on `window`: React Flow fires no end event if a peer deletes the node during the drag.
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => endGesture(drag.drop), {
      capture: true,
      signal: abortController.signal,
    });
  addEventListener(
    "keydown",
    ({ key }) => key === "Escape" && endGesture(drag.cancel),
    abortController,
  );
  ui.setState({ isGestureActive: true });
  return (geometries: Geometry[]): void => {
    drag.update(geometries);
    scene.notifyNodesMoved(movedNodeIds);
  };
}

/** Starts moving all selected nodes, including those that the scene does not render. */
export function startMoveGesture(
  board: Board,
  draggedNodeId: string,
  startPoint: Point,
): (currentPoint: Point) => void {
  const { canvas, scene } = board;
  if (!scene.isSelected(draggedNodeId)) scene.setSelection([draggedNodeId]);
  const nodes = omitContents(canvas.model, canvas.selection.get());
  const updateGesture = startGesture(board, getSelectionWithContents(board));
  return (currentPoint) => {
    const [dx, dy] = [
      Math.round(currentPoint.x - startPoint.x),
      Math.round(currentPoint.y - startPoint.y),
    ];
    updateGesture(
      nodes.map(({ id, position: { x, y } }) => ({ id, position: { x: x + dx, y: y + dy } })),
    );
  };
}

/**
 * Selects `baseSelection` plus the nodes that intersect the box between `corners`. A group is
 * selected only if the box fully contains it.
 */
export function selectNodesInBox(
  { canvas, scene }: Board,
  corners: Point[],
  baseSelection: readonly string[],
): void {
  const box = computeBounds(corners.map((corner) => ({ ...corner, width: 0, height: 0 })));
  if (!box) return;
  const intersectingNodes = canvas.model
    .nodesIn(box)
    .filter((node) => !isGroup(node) || containsRect(box, getNodeRect(node)));
  scene.setSelection([...baseSelection, ...intersectingNodes.map(({ id }) => id)]);
}
