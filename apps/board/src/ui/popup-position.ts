/** Minimum distance between a menu or floating toolbar and the edge of its container. */
export const POPUP_MARGIN_PX = 8;

/**
 * Clamps a popup's `offsetPx` on one axis so that it stays inside its container. If the popup is
 * larger than the container, its start edge stays visible.
 */
export function clampToContainer(offsetPx: number, sizePx: number, containerPx: number): number {
  return Math.max(POPUP_MARGIN_PX, Math.min(offsetPx, containerPx - sizePx - POPUP_MARGIN_PX));
}
