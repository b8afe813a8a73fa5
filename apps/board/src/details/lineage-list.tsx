import type { LineageNode } from "@gesso/protocol";
import { useCallback } from "react";
import { useMessages } from "../i18n/messages.ts";
import { getNodeTypeName } from "../i18n/node-label.ts";
import { NodeChip } from "../nodes/node-chips.tsx";
import { useBoard } from "../state/board.ts";
import { getErrorMessage } from "../ui/toasts.tsx";
import { useAsyncData } from "../ui/use-async-data.ts";

/** Lists the ancestors, revisions and sources of node `id`, including deleted nodes. */
export function LineageList({ id }: { id: string }) {
  const messages = useMessages();
  const { canvas } = useBoard();
  const { value: lineage, error } = useAsyncData(
    useCallback(
      (signal) => canvas.saved().then(() => canvas.api.lineage(id, { signal })),
      [canvas, id],
    ),
  );
  if (!lineage) return !!error && <p className="error">{getErrorMessage(error)}</p>;
  const versions = [...lineage.ancestors, lineage.node, ...lineage.revisions];
  const sources = lineage.sources.filter(
    ({ nodeId }) => !versions.some((version) => version.nodeId === nodeId),
  );
  const renderSection = (title: string, nodes: LineageNode[]) => (
    <section aria-label={title}>
      <h4>{title}</h4>
      <ol className="lineage-list">
        {nodes.map(({ nodeId, deleted, title: name, type = "", prompt }) => (
          <li key={nodeId} aria-current={nodeId === id}>
            {deleted ? <s>{name ?? getNodeTypeName(type)}</s> : <NodeChip id={nodeId} />}
            <span className="muted">{deleted ? messages.deletedNodeLabel : prompt}</span>
          </li>
        ))}
      </ol>
    </section>
  );
  return (
    <>
      {renderSection(messages.lineage, versions)}
      {sources.length > 0 && renderSection(messages.sources, sources)}
    </>
  );
}
