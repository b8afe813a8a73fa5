import type { LogEntry } from "@gesso/client-adapter";
import { CloudOff } from "lucide-react";
import { formatTimestamp, useMessages } from "../i18n/messages.ts";
import { useBoard, useUiState } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { getErrorMessage } from "../ui/toasts.tsx";
import { describeHistoryEvent, getChangedNodeLabels } from "./event-summary.ts";
import { HistoryEntry } from "./history-entry.tsx";
import { useEvents } from "./use-events.ts";
import { useNodeLookup } from "./use-node-lookup.ts";

const EDIT_COALESCE_WINDOW_MS = 2000;

/**
 * True if `nextEvent` edits the same nodes, by the same user, within `EDIT_COALESCE_WINDOW_MS`.
 * Each keystroke is an event, so only the last edit of such a sequence is listed.
 */
function isCoalescedWithNext(event: LogEntry, nextEvent: LogEntry | undefined): boolean {
  const isSameAuthorEdit =
    event.kind === "edit" && nextEvent?.kind === "edit" && event.person === nextEvent.person;
  return (
    isSameAuthorEdit &&
    `${event.nodeIds}` === `${nextEvent.nodeIds}` &&
    Date.parse(nextEvent.at) - Date.parse(event.at) < EDIT_COALESCE_WINDOW_MS
  );
}

export function HistoryPanel() {
  const messages = useMessages();
  const { canvas, ui } = useBoard();
  const previewedEvent = useUiState((state) => state.previewedEvent);
  const { events, error, reload, loadOlderEvents } = useEvents(canvas);
  const findNode = useNodeLookup(canvas, events);
  if (!events)
    return (
      !!error && (
        <Notice icon={CloudOff} title={messages.historyLoadError} text={getErrorMessage(error)}>
          <button type="button" className="button" onClick={reload}>
            {messages.retry}
          </button>
        </Notice>
      )
    );

  const listedEvents = events.filter(
    (event, index) => describeHistoryEvent(event) && !isCoalescedWithNext(event, events[index - 1]),
  );
  const revisionEvents = listedEvents.filter(({ canvasRevision }) => canvasRevision).reverse();
  const previewRevision = (event?: LogEntry): void =>
    ui.setState({
      previewedEvent: event === revisionEvents.at(-1) ? undefined : event,
      editTarget: undefined,
    });
  const currentIndex = revisionEvents.findLastIndex(
    ({ seq }) => seq <= (previewedEvent?.seq ?? Infinity),
  );
  return (
    <>
      <label className="timeline">
        <span>{previewedEvent ? formatTimestamp(previewedEvent.at) : messages.latestRevision}</span>
        <input
          type="range"
          aria-label={messages.revisionSliderLabel}
          min={0}
          max={revisionEvents.length - 1}
          value={currentIndex}
          disabled={revisionEvents.length < 2}
          onChange={({ target }) => previewRevision(revisionEvents[target.valueAsNumber])}
        />
      </label>
      <ol className="event-list">
        {listedEvents.map((event) => (
          <HistoryEntry
            key={event.seq}
            event={event}
            nodeLabels={getChangedNodeLabels(event, findNode)}
            isCurrent={event === revisionEvents[currentIndex]}
            onSelect={() => previewRevision(event)}
          />
        ))}
        {loadOlderEvents && (
          <li>
            <IconButton showLabel label={messages.showMore} run={loadOlderEvents} />
          </li>
        )}
      </ol>
    </>
  );
}
