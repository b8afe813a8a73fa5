import { lookupExisting, omitContents, type Point } from "@gesso/canvas-doc";
import type { Board } from "../state/board.ts";
import { MIN_RESIZE_SIDE } from "./gestures.ts";

export const ARROW_KEY_DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const PAN_STEP_PX = 60;
const getStepSize = (isLargeStep: boolean): number => (isLargeStep ? 10 : 1);

/** Moves the selected nodes by one step. Pans instead if the selection is empty or read-only. */
export function nudgeSelection(board: Board, { x, y }: Point, isLargeStep: boolean): void {
  const { canvas } = board;
  const nodes = omitContents(canvas.model, canvas.selection.get());
  const view = canvas.view.get();
  const step = getStepSize(isLargeStep);
  if (!nodes.length || !board.canEdit())
    canvas.view.set({ ...view, x: view.x - x * PAN_STEP_PX, y: view.y - y * PAN_STEP_PX });
  else
    canvas.arrange(
      nodes.map(({ id, position }) => ({
        id,
        position: { x: position.x + x * step, y: position.y + y * step },
      })),
    );
}

export function resizeSelection({ canvas }: Board, { x, y }: Point, isLargeStep: boolean): void {
  const resizeSide = (length: number, direction: number): number =>
    Math.max(MIN_RESIZE_SIDE, length + direction * getStepSize(isLargeStep));
  canvas.arrange(
    lookupExisting(canvas.selection.get(), canvas.node).map(({ id, size }) => ({
      id,
      size: { width: resizeSide(size.width, x), height: resizeSide(size.height, y) },
    })),
  );
}
