import {
  type CanvasNode,
  type CanvasView,
  type Change,
  GeometryPreview,
  getNodeRect,
  includeDescendants,
  isEqualJson,
  type Json,
  type Rect,
} from "@gesso/canvas-doc";

/** The effect that a list of changes would have on one node. */
export interface NodePreview {
  node: CanvasNode;
  effect: "add" | "delete" | "move" | "change";
  /** The node's bounds after the changes, in canvas coordinates. */
  rect: Rect;
  /** The new values, keyed by field path, such as `data.text`. */
  fields: Record<string, Json>;
}

/**
 * Groups pending changes by node, for rendering a preview.
 *
 * @param canvas The current state, such as `canvas.model`.
 * @param changes The changes of an approval or a dry run.
 */
export function previewChanges(canvas: CanvasView, changes: readonly Change[]): NodePreview[] {
  const previews = new Map<string, NodePreview>();
  const canvasAfter = new GeometryPreview(canvas, changes);
  const getRectAfter = (node: CanvasNode): Rect => getNodeRect(canvasAfter.node(node.id) ?? node);
  for (const change of changes) {
    if (change.kind === "node") {
      const node = (change.after ? canvasAfter : canvas).node(change.id) ?? change.before;
      const effect = !change.after ? "delete" : change.before ? "change" : "add";
      if (node) previews.set(change.id, { node, effect, rect: getRectAfter(node), fields: {} });
    } else if (change.kind === "field" || change.kind === "annotation") {
      const existingPreview = previews.get(change.id);
      const node = existingPreview?.node ?? canvas.node(change.id);
      if (!node) continue;
      const preview = existingPreview ?? {
        node,
        effect: "move",
        rect: getRectAfter(node),
        fields: {},
      };
      const field = change.kind === "field" ? change.field : "annotations";
      if (field !== "position" && field !== "size") {
        preview.fields[field] = change.after;
        if (preview.effect === "move") preview.effect = "change";
      }
      previews.set(change.id, preview);
    }
  }
  for (const node of includeDescendants(canvas, previews.keys())) {
    const rect = getRectAfter(node);
    if (!previews.has(node.id) && !isEqualJson(rect, getNodeRect(node)))
      previews.set(node.id, { node, effect: "move", rect, fields: {} });
  }
  return [...previews.values()];
}
