import {
  type CanvasNode,
  getAbsolutePosition,
  isGroup,
  type Size,
  toCssColor,
  type Viewport,
} from "@gesso/canvas-doc";

/** Resizes and clears `element`, and returns its 2D context scaled to CSS pixels. */
export function resetCanvasContext(element: HTMLCanvasElement, { width, height }: Size) {
  const deviceWidthPx = Math.round(width * devicePixelRatio);
  const deviceHeightPx = Math.round(height * devicePixelRatio);
  if (element.width !== deviceWidthPx || element.height !== deviceHeightPx)
    Object.assign(element, { width: deviceWidthPx, height: deviceHeightPx });
  const context = element.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

export function readPalette(element: Element) {
  const style = getComputedStyle(element);
  const readColor = (name: string): string => style.getPropertyValue(name);
  return {
    media: readColor("--low-detail-media"),
    nonMedia: readColor("--low-detail-non-media"),
    selected: readColor("--accent"),
  };
}

/** Paints each of `nodes` as a rectangle. Thousands of nodes take a few milliseconds. */
export function paintNodes(
  context: CanvasRenderingContext2D,
  nodes: Iterable<CanvasNode>,
  { x, y, zoom }: Viewport,
  palette: ReturnType<typeof readPalette>,
  isSelected?: (id: string) => boolean,
): void {
  let lastColor = "";
  context.strokeStyle = palette.nonMedia;
  for (const node of nodes) {
    const { size, type, data } = node;
    const position = getAbsolutePosition(node);
    const [left, top] = [Math.round(position.x * zoom + x), Math.round(position.y * zoom + y)];
    const width = Math.round(size.width * zoom) || 1;
    const height = Math.round(size.height * zoom) || 1;
    if (isGroup(node)) {
      context.strokeRect(left + 0.5, top + 0.5, width, height);
      continue;
    }
    const defaultColor = type === "image" || type === "video" ? palette.media : palette.nonMedia;
    const color = isSelected?.(node.id)
      ? palette.selected
      : (toCssColor(data.color) ?? defaultColor);
    // Skip redundant assignments: parsing `fillStyle` costs more than `fillRect`.
    if (color !== lastColor) context.fillStyle = lastColor = color;
    context.fillRect(left, top, width, height);
  }
}
