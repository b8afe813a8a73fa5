import { findLeader } from "../layout/merge-rules.ts";
import type { CanvasView } from "../read/view.ts";
import type { Change } from "./change.ts";
import { withEditValue } from "./field-changes.ts";
import { CanvasOverlay } from "./overlay.ts";

/**
 * Reads a base view with the bounds that its nodes would have after `changes`. Deletions are not
 * applied, because they move nothing. Unlike a draft, it accepts changes that no longer apply.
 */
export class GeometryPreview extends CanvasOverlay {
  constructor(base: CanvasView, changes: readonly Change[]) {
    super(base);
    for (const change of changes) {
      if (change.kind !== "node" && !(change.kind === "field" && findLeader("node", change.field)))
        continue;
      const { id } = change;
      const previousNode = this.getStoredNode(id);
      const node =
        change.kind === "node"
          ? change.after
          : previousNode && withEditValue(previousNode, change, "after");
      if (node) this.setPendingEntity({ kind: "node", id }, this.getNodeEntries(id), node);
    }
  }
}
