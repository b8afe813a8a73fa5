import { getNodeRect, getVisibleRect } from "@gesso/canvas-doc";
import type { Peer } from "@gesso/client-adapter";
import { useDraggedNode, usePeers } from "@gesso/client-adapter/react";
import { MousePointer2, Sparkles } from "lucide-react";
import { memo } from "react";
import { useBoard, useUiState } from "../state/board.ts";
import { getOverlayStyle } from "../ui/overlay-style.ts";
import { getDisplayName, getIdentityColor } from "./identity.ts";

const MAX_OUTLINES = 50;

/** Renders each peer's cursor and selection, and each agent's viewport and activity. */
export function PeerOverlays() {
  const peers = usePeers(useBoard().canvas);
  if (useUiState(({ previewedEvent }) => previewedEvent)) return null;
  return peers.map((peer) => <PeerOverlay key={peer.clientId} peer={peer} />);
}

const PeerOverlay = memo(function PeerOverlay({ peer }: { peer: Peer }) {
  const { identity, cursor, viewport, activity, selectedNodeIds = [] } = peer;
  const name = getDisplayName(identity);
  const color = getIdentityColor(identity);
  const activityLabel = activity ? `${name}: ${activity.text}` : name;
  const agentViewport = identity.agent !== undefined && viewport;
  return (
    <>
      <NodeOutlines nodeIds={selectedNodeIds} color={color} />
      <NodeOutlines nodeIds={activity?.nodeIds ?? []} color={color} label={activityLabel} />
      {agentViewport && (
        <>
          <div
            className="overlay agent-viewport"
            style={getOverlayStyle(getVisibleRect(agentViewport), color)}
          />
          <div
            className="overlay agent-viewport-label"
            style={getOverlayStyle(getVisibleRect(agentViewport), color)}
          >
            <span className="overlay-label">
              <b>
                <Sparkles />
                {activity?.nodeIds?.length ? name : activityLabel}
              </b>
            </span>
          </div>
        </>
      )}
      {cursor && (
        <div className="overlay peer-cursor" style={getOverlayStyle(cursor, color)}>
          <MousePointer2 />
          <span className="overlay-label">
            <b>{name}</b>
          </span>
        </div>
      )}
    </>
  );
});

function NodeOutlines({
  nodeIds,
  color,
  label,
}: {
  nodeIds: readonly string[];
  color: string;
  label?: string;
}) {
  return [...new Set(nodeIds.slice(0, MAX_OUTLINES))].map((id, index) => (
    <NodeOutline key={id} id={id} color={color} label={index ? undefined : label} />
  ));
}

function NodeOutline({ id, color, label }: { id: string; color: string; label?: string }) {
  const node = useDraggedNode(useBoard().canvas, id);
  return (
    node && (
      <div className="overlay node-outline" style={getOverlayStyle(getNodeRect(node), color)}>
        {label && (
          <span className="overlay-label">
            <b>
              <Sparkles />
              {label}
            </b>
          </span>
        )}
      </div>
    )
  );
}
