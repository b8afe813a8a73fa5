import { type CanvasNode, toCssColor } from "@gesso/canvas-doc";
import { Handle, type NodeProps, Position } from "@xyflow/react";
import { type ComponentType, type CSSProperties, memo } from "react";
import type { BoardFlowNode } from "../state/flow-elements.ts";
import { FallbackCard, LinkCard } from "./cards.tsx";
import { ImageBody, VideoBody } from "./media.tsx";
import { Resizer } from "./resizer.tsx";
import { SlotBody } from "./slot.tsx";
import { TextBody } from "./text.tsx";
import { NodeTitle } from "./title.tsx";

const BODY_COMPONENTS = new Map<string, ComponentType<{ node: CanvasNode }>>([
  ["image", ImageBody],
  ["video", VideoBody],
  ["text", TextBody],
  ["link", LinkCard],
  ["agent-slot", SlotBody],
  ["group", () => <div className="node-body group-body" />],
]);

/** Renders a node's type-specific body, its title, and its resize and connection handles. */
export const NodeFrame = memo(
  function NodeFrame({ data: { node }, selected }: NodeProps<BoardFlowNode>) {
    const Body = BODY_COMPONENTS.get(node.type) ?? FallbackCard;
    return (
      <div
        className="node"
        data-type={node.type}
        style={{ "--node-color": toCssColor(node.data.color) } as CSSProperties}
      >
        <Body node={node} />
        <NodeTitle node={node} />
        {selected && <Resizer node={node} />}
        <Handle type="target" position={Position.Left} />
        <Handle type="source" position={Position.Right} />
      </div>
    );
  },
  // React Flow's wrapper element applies position and size, so a drag needs no re-render.
  (previousProps, nextProps) =>
    previousProps.data === nextProps.data && previousProps.selected === nextProps.selected,
);
