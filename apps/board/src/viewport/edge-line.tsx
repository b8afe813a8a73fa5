import { getEdgeLabel, getEdgeRelation, type Rect, toCssColor } from "@gesso/canvas-doc";
import {
  BaseEdge,
  EdgeLabelRenderer,
  type EdgeProps,
  type InternalNode,
  useInternalNode,
} from "@xyflow/react";
import type { BoardFlowEdge } from "../state/flow-elements.ts";
import { routeEdge } from "./edge-route.ts";

const toRect = ({ position, width = 0, height = 0 }: InternalNode): Rect => ({
  ...position,
  width,
  height,
});

export function EdgeLine({ source, target, data }: EdgeProps<BoardFlowEdge>) {
  const sourceNode = useInternalNode(source);
  const targetNode = useInternalNode(target);
  if (!sourceNode || !targetNode || !data) return null;
  const { edge } = data;
  const route = routeEdge(edge, toRect(sourceNode), toRect(targetNode));
  if (!route) return null;
  const { linePath, startArrowheadPath, endArrowheadPath, midpoint } = route;
  const label = getEdgeLabel(edge);
  return (
    <g
      className="edge"
      data-relation={getEdgeRelation(edge)}
      style={{ color: toCssColor(edge.data?.color) }}
    >
      <BaseEdge path={linePath} />
      {edge.data?.fromEnd === "arrow" && <path className="arrowhead" d={startArrowheadPath} />}
      {edge.data?.toEnd !== "none" && <path className="arrowhead" d={endArrowheadPath} />}
      {label && (
        <EdgeLabelRenderer>
          <span className="edge-label" style={{ left: midpoint.x, top: midpoint.y }}>
            {label}
          </span>
        </EdgeLabelRenderer>
      )}
    </g>
  );
}
