import { DEFAULT_ZOOM_LIMITS } from "@gesso/ops";
import { ReactFlow, useReactFlow, ViewportPortal } from "@xyflow/react";
import { useMemo, useRef } from "react";
import { useStore } from "zustand";
import { ApprovalPreviews } from "../approvals/approval-previews.tsx";
import { useMessages } from "../i18n/messages.ts";
import { NodeFrame } from "../nodes/node-frame.tsx";
import { PeerOverlays } from "../presence/peer-overlays.tsx";
import { useBoard, useCanEdit, useUiState } from "../state/board.ts";
import { EdgeLine } from "./edge-line.tsx";
import { createViewportHandlers } from "./event-handlers.ts";
import { LowDetailLayer } from "./low-detail-layer.tsx";
import { UploadOverlays } from "./upload-overlays.tsx";
import { useViewportSync } from "./use-viewport-sync.ts";

const STATIC_FLOW_PROPS = {
  nodeTypes: { canvas: NodeFrame },
  edgeTypes: { canvas: EdgeLine },
  minZoom: DEFAULT_ZOOM_LIMITS.min,
  maxZoom: DEFAULT_ZOOM_LIMITS.max,
  panOnScroll: true,
  panOnScrollSpeed: 1,
  zoomOnDoubleClick: false,
  zoomActivationKeyCode: ["Meta", "Control"],
  elevateNodesOnSelect: false,
  selectNodesOnDrag: false,
  connectOnClick: false,
  edgesFocusable: false,
  paneDragThreshold: 3,
  attributionPosition: "bottom-right" as const,
  // `useShortcuts` handles the keyboard, so shortcuts also apply to nodes that are not rendered.
  disableKeyboardA11y: true,
  deleteKeyCode: null,
  selectionKeyCode: null,
  multiSelectionKeyCode: null,
};
const MIDDLE_BUTTON = [1];

const overlays = (
  <ViewportPortal>
    <ApprovalPreviews />
    <UploadOverlays />
    <PeerOverlays />
  </ViewportPortal>
);

export function CanvasViewport() {
  const messages = useMessages();
  const board = useBoard();
  const canEdit = useCanEdit();
  const nodes = useStore(board.scene.store, (scene) => scene.nodes);
  const edges = useStore(board.scene.store, (scene) => scene.edges);
  const isLowDetail = useStore(board.scene.store, (scene) => scene.isLowDetail);
  const isSelectTool = useUiState(({ tool }) => tool === "select");
  const { screenToFlowPosition } = useReactFlow();
  const handlers = useMemo(
    () => createViewportHandlers(board, screenToFlowPosition),
    [board, screenToFlowPosition],
  );
  const containerRef = useRef<HTMLElement>(null);
  const handleViewportMove = useViewportSync(board.canvas, containerRef);
  return (
    <section
      className="canvas-viewport"
      aria-label={messages.canvas}
      data-editable={canEdit}
      ref={containerRef}
      {...handlers.containerHandlers}
    >
      {isLowDetail && <LowDetailLayer />}
      <ReactFlow
        {...STATIC_FLOW_PROPS}
        {...handlers.flowHandlers}
        nodes={nodes}
        edges={edges}
        // React Flow reports the first wheel event of a scroll only to `onMoveStart`.
        onMoveStart={handleViewportMove}
        onMove={handleViewportMove}
        nodesDraggable={canEdit && isSelectTool}
        nodesConnectable={canEdit}
        selectionOnDrag={isSelectTool}
        panOnDrag={isSelectTool ? MIDDLE_BUTTON : true}
      >
        {overlays}
      </ReactFlow>
    </section>
  );
}
