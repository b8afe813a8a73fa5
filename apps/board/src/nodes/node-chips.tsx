import type { CanvasNode } from "@gesso/canvas-doc";
import { useNode } from "@gesso/client-adapter/react";
import { Box, File, Film, Frame, Globe, Image, SquareDashed, Type } from "lucide-react";
import { getNodeDisplayLabel } from "../i18n/node-label.ts";
import { useMediaUrl } from "../media/use-media-url.ts";
import { useBoard } from "../state/board.ts";

const NODE_TYPE_ICONS = new Map([
  ["video", Film],
  ["text", Type],
  ["link", Globe],
  ["group", Frame],
  ["file", File],
  ["agent-slot", SquareDashed],
]);

/** Lists up to `maxCount` nodes by label. Clicking a chip selects and focuses its node. */
export function NodeChips({
  nodeIds,
  maxCount = 6,
}: {
  nodeIds: readonly string[];
  maxCount?: number;
}) {
  return (
    <div className="chip-list">
      {nodeIds.slice(0, maxCount).map((id) => (
        <NodeChip key={id} id={id} />
      ))}
      {nodeIds.length > maxCount && <span className="muted">+{nodeIds.length - maxCount}</span>}
    </div>
  );
}

export function NodeChip({ id }: { id: string }) {
  const { canvas } = useBoard();
  const node = useNode(canvas, id);
  if (!node) return null;
  const Icon = NODE_TYPE_ICONS.get(node.type) ?? Box;
  return (
    <button
      type="button"
      className="chip"
      onClick={() =>
        canvas.view.run({ operation: "focus_node", nodeIds: [id], select: true, zoom: 1 })
      }
    >
      {node.type === "image" ? <Thumbnail node={node} /> : <Icon />}
      <span>{getNodeDisplayLabel(node)}</span>
    </button>
  );
}

function Thumbnail({ node }: { node: CanvasNode }) {
  const { url, retryLoad } = useMediaUrl(useBoard().canvas, node, 256);
  return url ? <img src={url} alt="" onError={retryLoad} /> : <Image />;
}
