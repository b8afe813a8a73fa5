import { getNodeRect, getRectCenter, getVisibleRect } from "@gesso/canvas-doc";
import { useEffect, useRef } from "react";
import { useBoard } from "../state/board.ts";
import { useIsDarkTheme } from "../state/settings.ts";
import { paintNodes, readPalette, resetCanvasContext } from "./paint.ts";

const MAX_PAINTED_EDGES = 5000;

/** Paints nodes and edges on a `<canvas>` when too many are visible to render as DOM elements. */
export function LowDetailLayer() {
  const { canvas, scene } = useBoard();
  const elementRef = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = elementRef.current as HTMLCanvasElement;
    let frameRequestId = 0;
    let palette = readPalette(element);

    function paintLayer(): void {
      frameRequestId = 0;
      const view = canvas.view.get();
      const { model, nodes } = scene.store.getState();
      const context = resetCanvasContext(element, view);
      const isLive = model === canvas.model;
      context.beginPath();
      for (const { source, target } of (isLive ? canvas.edges() : model.edges()).slice(
        0,
        MAX_PAINTED_EDGES,
      )) {
        [model.node(source), model.node(target)].forEach((node, endpointIndex) => {
          if (!node) return;
          const { x, y } = getRectCenter(getNodeRect(node));
          context[endpointIndex ? "lineTo" : "moveTo"](
            x * view.zoom + view.x,
            y * view.zoom + view.y,
          );
        });
      }
      context.strokeStyle = palette.nonMedia;
      context.stroke();
      const selectedElementIds = new Set(nodes.flatMap(({ id, selected }) => (selected ? id : [])));
      const paintedNodes = model
        .nodesIn(getVisibleRect(view))
        .filter(({ id }) => !selectedElementIds.has(id))
        .map((node) => {
          const drag = isLive && canvas.dragOf(node.id);
          return drag ? { ...node, ...drag } : node;
        });
      paintNodes(context, paintedNodes, view, palette, scene.isSelected);
    }
    function schedulePaint(): void {
      frameRequestId ||= requestAnimationFrame(paintLayer);
    }

    const unsubscribers = [
      canvas.view.subscribe(schedulePaint),
      scene.store.subscribe(
        (state, previousState) =>
          state.paintVersion !== previousState.paintVersion && schedulePaint(),
      ),
      useIsDarkTheme.subscribe(() => {
        palette = readPalette(element);
        schedulePaint();
      }),
    ];
    paintLayer();
    return () => {
      cancelAnimationFrame(frameRequestId);
      for (const unsubscribe of unsubscribers) unsubscribe();
    };
  }, [canvas, scene]);
  return <canvas className="low-detail-layer" ref={elementRef} />;
}
