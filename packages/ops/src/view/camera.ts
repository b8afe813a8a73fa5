import {
  getRectCenter,
  getVisibleRect,
  type Point,
  type Rect,
  type Size,
  type Viewport,
} from "@gesso/canvas-doc";

export type ZoomLimits = { min: number; max: number };
export const DEFAULT_ZOOM_LIMITS: ZoomLimits = { min: 0.02, max: 4 };

export function clampZoom(zoom: number, { min, max }: ZoomLimits): number {
  return Math.min(max, Math.max(min, zoom));
}

/** Returns the canvas coordinates of the centre of the screen. */
export function getViewportCenter(viewport: Viewport, screen: Size): Point {
  return getRectCenter(getVisibleRect({ ...viewport, ...screen }));
}

export function createCenteredViewport(
  center: Point,
  zoom: number,
  { width, height }: Size,
): Viewport {
  return { x: width / 2 - center.x * zoom, y: height / 2 - center.y * zoom, zoom };
}

/** Returns the zoom at which `area` fits `screen`. Padding takes at most half of each side. */
export function computeFitZoom(area: Rect, screen: Size, padding: number): number {
  const getAxisZoom = (side: "width" | "height"): number =>
    Math.max(screen[side] - 2 * padding, screen[side] / 2) / area[side];
  return Math.min(getAxisZoom("width"), getAxisZoom("height"));
}

/** Interpolates with a cubic ease-out for `progress` in [0, 1]. Zoom changes geometrically. */
export function interpolateViewport(
  from: Viewport,
  to: Viewport,
  screen: Size,
  progress: number,
): Viewport {
  if (progress >= 1) return to;
  const easedProgress = 1 - (1 - progress) ** 3;
  const [fromCenter, toCenter] = [getViewportCenter(from, screen), getViewportCenter(to, screen)];
  const center = {
    x: fromCenter.x + (toCenter.x - fromCenter.x) * easedProgress,
    y: fromCenter.y + (toCenter.y - fromCenter.y) * easedProgress,
  };
  return createCenteredViewport(center, from.zoom * (to.zoom / from.zoom) ** easedProgress, screen);
}
