import type { Point, Size } from "@gesso/canvas-doc";
import type { CSSProperties } from "react";

/** Returns the inline style that positions an overlay at a point or rect in canvas coordinates. */
export function getOverlayStyle(
  { x, y, width, height }: Point & Partial<Size>,
  color?: string,
): CSSProperties {
  return { translate: `${x}px ${y}px`, width, height, color };
}
