import type { Point } from "@gesso/canvas-doc";
import type { ReactFlowProps } from "@xyflow/react";
import type { DOMAttributes, MouseEvent } from "react";
import { createAddCommands } from "../commands/add-commands.ts";
import { revealNode } from "../commands/add-node.ts";
import { createContextMenu } from "../commands/commands.ts";
import { selectNodesInBox, startMoveGesture } from "../commands/gestures.ts";
import { createNodeCommands } from "../commands/node-commands.tsx";
import type { Board } from "../state/board.ts";
import type { BoardFlowEdge, BoardFlowNode } from "../state/flow-elements.ts";
import { findTopmostNode } from "../state/hit-test.ts";
import { openMenu } from "../ui/menu.tsx";
import { runWithErrorToast } from "../ui/toasts.tsx";

const findFlowElementId = (target: EventTarget, kind: "node" | "edge"): string | undefined =>
  (target as Element).closest<HTMLElement>(`.react-flow__${kind}`)?.dataset.id;
const hasMultiSelectModifier = (event: MouseEvent): boolean =>
  event.shiftKey || event.metaKey || event.ctrlKey;

/**
 * Creates the viewport's pointer and focus handlers. They write to `canvas.selection` rather than
 * React Flow's selection state, which covers only the rendered nodes.
 */
export function createViewportHandlers(board: Board, toCanvasPoint: (screenPoint: Point) => Point) {
  const { canvas, scene, ui, pointer } = board;
  function getEventPoint(event: MouseEvent | globalThis.MouseEvent | TouchEvent): Point {
    const { clientX, clientY } =
      "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
    return toCanvasPoint({ x: clientX, y: clientY });
  }
  let lastPress = { point: { x: 0, y: 0 }, baseSelection: [] as readonly string[] };
  let isBoxSelecting = false;
  let isPointerDown = false;
  let updateMove: ((currentPoint: Point) => void) | undefined;

  function trackPointer(event: MouseEvent): void {
    pointer.position = getEventPoint(event);
    canvas.setCursor(pointer.position);
    if (isBoxSelecting)
      selectNodesInBox(board, [lastPress.point, pointer.position], lastPress.baseSelection);
    else if (!event.buttons && scene.store.getState().isLowDetail)
      scene.setHoveredNode(findTopmostNode(canvas, pointer.position)?.id);
  }
  function setBoxSelecting(isActive: boolean): void {
    isBoxSelecting = isActive;
    ui.setState({ isGestureActive: isActive });
  }

  const containerHandlers: DOMAttributes<HTMLElement> = {
    onPointerMove: trackPointer,
    onDragOver: trackPointer,
    onPointerLeave() {
      pointer.position = undefined;
      canvas.setCursor();
    },
    onPointerDownCapture(event) {
      isPointerDown = true;
      lastPress = {
        point: getEventPoint(event),
        baseSelection: hasMultiSelectModifier(event) ? canvas.selection.get() : [],
      };
      getSelection()?.empty();
      if (findFlowElementId(event.target, "node") !== ui.getState().editTarget?.nodeId) {
        // Blur first: an inline field commits on blur, and unmounting it fires no blur event.
        (document.activeElement as HTMLElement | null)?.blur();
        ui.setState({ editTarget: undefined });
      }
    },
    onPointerUpCapture() {
      isPointerDown = false;
    },
    onPointerCancel: () => setBoxSelecting(false),
    onFocus({ target }) {
      const id = findFlowElementId(target, "node");
      if (!id || isPointerDown || scene.isSelected(id) || !target.matches(":focus-visible")) return;
      scene.selectFocusedNode(id);
      revealNode(canvas, id);
    },
    onDoubleClick(event) {
      const { addText } = createAddCommands(board, getEventPoint(event));
      if ((event.target as Element).matches(".react-flow__pane") && !addText.disabled)
        void runWithErrorToast(addText.run);
    },
    onContextMenu(event) {
      if ((event.target as Element).closest("input, textarea")) return;
      event.preventDefault();
      const nodeId = findFlowElementId(event.target, "node");
      const edgeId = findFlowElementId(event.target, "edge");
      if (!nodeId || !scene.isSelected(nodeId))
        scene.setSelection(nodeId ? [nodeId] : [], edgeId ? [edgeId] : []);
      openMenu(
        { x: event.clientX, y: event.clientY },
        createContextMenu(board, getEventPoint(event)),
      );
    },
  };

  const flowHandlers: ReactFlowProps<BoardFlowNode, BoardFlowEdge> = {
    onPaneClick: () => scene.setSelection([]),
    onEdgeClick: (_, { id }) => scene.setSelection([], [id]),
    onNodeClick(event, { id }) {
      const otherIds = hasMultiSelectModifier(event)
        ? canvas.selection.get().filter((selectedId) => selectedId !== id)
        : [];
      scene.setSelection(
        hasMultiSelectModifier(event) && scene.isSelected(id) ? otherIds : [...otherIds, id],
      );
    },
    onNodeDoubleClick({ target }, { id }) {
      if (ui.getState().editTarget?.nodeId === id) return;
      const { rename, editText } = createNodeCommands(board);
      const command = (target as Element).closest(".node-title") ? rename : editText;
      if (command.disabled) canvas.view.run({ operation: "focus_node", nodeIds: [id] });
      else command.run();
    },
    // Start from `lastPress.point`: React Flow omits the movement before its drag threshold, so the
    // node would lag behind the pointer.
    onNodeDragStart(event, { id }) {
      scene.setHoveredNode(id);
      updateMove = startMoveGesture(board, id, lastPress.point);
      updateMove(getEventPoint(event));
    },
    onNodeDrag: (event) => updateMove?.(getEventPoint(event)),
    onSelectionStart: () => setBoxSelecting(true),
    onSelectionEnd(event) {
      trackPointer(event);
      setBoxSelecting(false);
    },
    // Accept a connection that is dropped anywhere on a node, not only on its handle.
    onConnectEnd(event, { fromNode, fromHandle, toNode }) {
      const dropPoint = getEventPoint(event);
      const fromNodeId = fromNode?.id;
      const toNodeId = (toNode ?? findTopmostNode(canvas, dropPoint))?.id;
      if (!fromNodeId || !toNodeId || fromNodeId === toNodeId) return;
      void runWithErrorToast(() =>
        fromHandle?.type === "target"
          ? canvas.connect(toNodeId, fromNodeId)
          : canvas.connect(fromNodeId, toNodeId),
      );
    },
  };
  return { containerHandlers, flowHandlers };
}
