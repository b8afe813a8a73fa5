import { type CanvasNode, getAbsolutePosition, getParent, subtractPoints } from "@gesso/canvas-doc";
import { NodeResizer, type ResizeParams } from "@xyflow/react";
import { useMemo, useSyncExternalStore } from "react";
import { MIN_RESIZE_SIDE, startGesture } from "../commands/gestures.ts";
import { useBoard, useCanEdit } from "../state/board.ts";

export function Resizer({ node: { id, type } }: { node: CanvasNode }) {
  const board = useBoard();
  const canEdit = useCanEdit();
  const { selection } = board.canvas;
  const isOnlySelection = useSyncExternalStore(
    selection.subscribe,
    () => selection.get().length === 1,
  );
  const resizeHandlers = useMemo(() => {
    let updateGesture: ReturnType<typeof startGesture> | undefined;
    return {
      onResizeStart(): void {
        updateGesture = startGesture(board, [id]);
      },
      onResize(_: unknown, { x, y, width, height }: ResizeParams): void {
        const node = board.canvas.node(id);
        const parent = node && getParent(board.canvas.model, node);
        const position = parent ? subtractPoints({ x, y }, getAbsolutePosition(parent)) : { x, y };
        updateGesture?.([{ id, position, size: { width, height } }]);
      },
    };
  }, [board, id]);
  if (!isOnlySelection || !canEdit) return null;
  return (
    <NodeResizer
      {...resizeHandlers}
      minWidth={MIN_RESIZE_SIDE}
      minHeight={MIN_RESIZE_SIDE}
      autoScale={false}
      keepAspectRatio={type === "image" || type === "video"}
    />
  );
}
