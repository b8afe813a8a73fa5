import type { Rect, Viewport } from "@gesso/canvas-doc";
import type { LiveCanvas } from "@gesso/client-adapter";
import { useReactFlow } from "@xyflow/react";
import { type RefObject, useCallback, useLayoutEffect, useRef } from "react";

/** Below this zoom, node titles would overlap, so only group titles are displayed. */
const MIN_TITLE_ZOOM = 0.22;
/**
 * Updating `--screen-px` restyles every node, so it happens only when the zoom has changed by this
 * factor, and `RESCALE_DEBOUNCE_MS` after zooming stops.
 */
const RESCALE_STEP_FACTOR = 1.25;
const RESCALE_DEBOUNCE_MS = 80;

/**
 * Synchronizes React Flow's viewport with `canvas.view` in both directions, without a React render
 * per frame. Returns the handler for React Flow's move events.
 */
export function useViewportSync({ view }: LiveCanvas, containerRef: RefObject<HTMLElement | null>) {
  const { setViewport, viewportInitialized } = useReactFlow();
  /** Reentrancy guard: true while an update propagates, so that it is not echoed back. */
  const isSyncingRef = useRef(false);
  const runWithoutEcho = useCallback((update: () => unknown): void => {
    if (isSyncingRef.current) return;
    isSyncingRef.current = true;
    update();
    isSyncingRef.current = false;
  }, []);

  useLayoutEffect(() => {
    const element = containerRef.current as HTMLElement;
    const updateViewSize = (): void =>
      view.resize({ width: element.clientWidth, height: element.clientHeight });
    let scaledZoom = 0;
    let rescaleTimer = 0;
    function updateScale(): void {
      scaledZoom = view.get().zoom;
      // One screen pixel in canvas units, for elements whose screen size is independent of zoom.
      element.style.setProperty("--screen-px", `${1 / scaledZoom}px`);
      element.classList.toggle("zoomed-out", scaledZoom < MIN_TITLE_ZOOM);
    }
    function applyView(): void {
      const { x, y, zoom } = view.get();
      clearTimeout(rescaleTimer);
      if (Math.max(zoom / scaledZoom, scaledZoom / zoom) > RESCALE_STEP_FACTOR) updateScale();
      else if (zoom !== scaledZoom)
        rescaleTimer = window.setTimeout(updateScale, RESCALE_DEBOUNCE_MS);
      if (viewportInitialized) runWithoutEcho(() => setViewport({ x, y, zoom }));
    }
    const observer = new ResizeObserver(updateViewSize);
    const unsubscribe = view.subscribe(applyView);
    observer.observe(element);
    view.avoid(() => getMinimapPanelRect(element));
    updateViewSize();
    applyView();
    return () => {
      clearTimeout(rescaleTimer);
      observer.disconnect();
      view.avoid(undefined);
      unsubscribe();
    };
  }, [view, containerRef, setViewport, viewportInitialized, runWithoutEcho]);

  return useCallback(
    (_: unknown, viewport: Viewport) =>
      viewportInitialized && runWithoutEcho(() => view.set(viewport)),
    [view, viewportInitialized, runWithoutEcho],
  );
}

/** Returns the minimap panel's rect relative to `container`, or undefined if it is hidden. */
function getMinimapPanelRect(container: HTMLElement): Rect | undefined {
  const panelRect = container.parentElement
    ?.querySelector(".minimap-panel")
    ?.getBoundingClientRect();
  if (!panelRect?.width) return undefined;
  const { left, top } = container.getBoundingClientRect();
  return {
    x: panelRect.left - left,
    y: panelRect.top - top,
    width: panelRect.width,
    height: panelRect.height,
  };
}
