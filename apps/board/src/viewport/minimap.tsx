import { getRectCenter, getVisibleRect, type Viewport } from "@gesso/canvas-doc";
import { useView } from "@gesso/client-adapter/react";
import { computeFitZoom, createCenteredViewport } from "@gesso/ops";
import { type PointerEvent, useEffect, useRef, useState } from "react";
import { createViewCommands } from "../commands/view-commands.ts";
import { useMessages } from "../i18n/messages.ts";
import { useBoard } from "../state/board.ts";
import { useIsDarkTheme } from "../state/settings.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { paintNodes, readPalette, resetCanvasContext } from "./paint.ts";

const MINIMAP_SIZE_PX = { width: 156, height: 88 };
const MINIMAP_PADDING_PX = 12;
const REPAINT_THROTTLE_MS = 400;

/**
 * The minimap and zoom controls. Repaints only when the canvas content or the theme changes.
 * Panning only moves the viewport indicator.
 */
export function Minimap() {
  const messages = useMessages();
  const board = useBoard();
  const { canvas } = board;
  const view = useView(canvas);
  const elementRef = useRef<HTMLCanvasElement>(null);
  const [mapViewport, setMapViewport] = useState<Viewport>();

  useEffect(() => {
    const element = elementRef.current as HTMLCanvasElement;
    let timer: number | undefined;
    function paintMinimap(): void {
      timer = undefined;
      const bounds = canvas.bounds();
      const context = resetCanvasContext(element, MINIMAP_SIZE_PX);
      const nextViewport =
        bounds &&
        createCenteredViewport(
          getRectCenter(bounds),
          Math.min(0.1, computeFitZoom(bounds, MINIMAP_SIZE_PX, MINIMAP_PADDING_PX)),
          MINIMAP_SIZE_PX,
        );
      if (nextViewport) paintNodes(context, canvas.nodes(), nextViewport, readPalette(element));
      setMapViewport(nextViewport);
    }
    function schedulePaint(): void {
      timer ??= window.setTimeout(paintMinimap, REPAINT_THROTTLE_MS);
    }
    const unsubscribers = [canvas.subscribe(schedulePaint), useIsDarkTheme.subscribe(paintMinimap)];
    timer = window.setTimeout(paintMinimap);
    return () => {
      clearTimeout(timer);
      for (const unsubscribe of unsubscribers) unsubscribe();
    };
  }, [canvas]);

  function panToPointer({
    buttons,
    clientX,
    clientY,
    currentTarget,
    pointerId,
  }: PointerEvent): void {
    if (!mapViewport || buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const { left, top } = currentTarget.getBoundingClientRect();
    const center = {
      x: (clientX - left - mapViewport.x) / mapViewport.zoom,
      y: (clientY - top - mapViewport.y) / mapViewport.zoom,
    };
    canvas.view.set(createCenteredViewport(center, view.zoom, view));
  }

  const visibleArea = getVisibleRect(view);
  const { zoomIn, zoomOut, resetZoom, fitAll } = createViewCommands(board);
  return (
    <div className="minimap-panel floating">
      <div
        className="minimap"
        role="img"
        aria-label={messages.minimap}
        // Reserve the space before the first paint, because the initial fit avoids this panel.
        hidden={!mapViewport && !canvas.bounds()}
        style={MINIMAP_SIZE_PX}
        onPointerDown={panToPointer}
        onPointerMove={panToPointer}
      >
        <canvas ref={elementRef} />
        {mapViewport && (
          <i
            style={{
              translate: `${visibleArea.x * mapViewport.zoom + mapViewport.x}px ${visibleArea.y * mapViewport.zoom + mapViewport.y}px`,
              width: visibleArea.width * mapViewport.zoom,
              height: visibleArea.height * mapViewport.zoom,
            }}
          />
        )}
      </div>
      <div className="row">
        <IconButton {...zoomOut} />
        <button
          type="button"
          className="zoom-level"
          data-tooltip={resetZoom.label}
          onClick={resetZoom.run}
        >
          {Math.round(view.zoom * 100)}%
        </button>
        <IconButton {...zoomIn} />
        <IconButton {...fitAll} />
      </div>
    </div>
  );
}
