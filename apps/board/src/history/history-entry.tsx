import { type LogEntry, needsApproval } from "@gesso/client-adapter";
import { useStatus } from "@gesso/client-adapter/react";
import { Undo2 } from "lucide-react";
import { formatTimestamp, useMessages } from "../i18n/messages.ts";
import { Avatar } from "../presence/avatars.tsx";
import { getDisplayName } from "../presence/identity.ts";
import { useBoard } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { showToast } from "../ui/toasts.tsx";
import { describeHistoryEvent } from "./event-summary.ts";

type HistoryEntryProps = {
  event: LogEntry;
  nodeLabels: string[];
  isCurrent: boolean;
  onSelect(): void;
};

export function HistoryEntry({ event, nodeLabels, isCurrent, onSelect }: HistoryEntryProps) {
  const messages = useMessages();
  const { canvas, ui } = useBoard();
  const { canWrite } = useStatus(canvas);
  const { kind, operationId, canvasRevision, at } = event;
  async function revertOperation(id: string): Promise<void> {
    ui.setState({ previewedEvent: undefined });
    const response = await canvas.api.revert(id);
    if (!needsApproval(response))
      showToast(response.notReverted?.length ? messages.changesSkipped : messages.revertSucceeded);
  }
  return (
    <li aria-current={isCurrent}>
      <button type="button" disabled={!canvasRevision} onClick={onSelect}>
        <Avatar identity={event} />
        <div>
          <span>
            {describeHistoryEvent(event)}
            {nodeLabels.length > 0 && <b> {nodeLabels.join(", ")}</b>}
          </span>
          <span className="muted">
            {getDisplayName(event)} · {formatTimestamp(at)}
          </span>
        </div>
      </button>
      {canWrite && kind === "plan" && canvasRevision && operationId && (
        <IconButton icon={Undo2} label={messages.revert} run={() => revertOperation(operationId)} />
      )}
    </li>
  );
}
