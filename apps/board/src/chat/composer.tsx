import { useSelection, useStatus } from "@gesso/client-adapter/react";
import { ArrowUp, Square } from "lucide-react";
import type { KeyboardEvent } from "react";
import { useMessages } from "../i18n/messages.ts";
import { NodeChips } from "../nodes/node-chips.tsx";
import { useBoard, useUiState } from "../state/board.ts";
import { useFocusRequest } from "../state/use-focus-request.ts";
import { IconButton } from "../ui/icon-button.tsx";

export function Composer({ isRunning }: { isRunning: boolean }) {
  const messages = useMessages();
  const { canvas, chat, ui } = useBoard();
  const draft = useUiState((state) => state.chatDraft);
  const selection = useSelection(canvas);
  const isOffline = useStatus(canvas).state === "offline";
  const canSend = !!draft.trim() && !isOffline && !isRunning;
  function sendDraft(): void {
    ui.setState({ chatDraft: "", focusRequest: "message", editTarget: undefined });
    void chat.send(draft.trim());
  }
  function handleKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") event.currentTarget.blur();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    if (canSend) sendDraft();
  }
  return (
    <div className="composer">
      <NodeChips nodeIds={selection} maxCount={2} />
      <textarea
        ref={useFocusRequest("message")}
        aria-label={messages.messageLabel}
        placeholder={messages.messagePlaceholder}
        rows={2}
        maxLength={8000}
        value={draft}
        onChange={({ target }) => ui.setState({ chatDraft: target.value })}
        onKeyDown={handleKeyDown}
      />
      <div className="row">
        <span className="muted">{isOffline && messages.chatOffline}</span>
        {isRunning ? (
          <IconButton icon={Square} label={messages.stop} run={chat.cancel} />
        ) : (
          <IconButton icon={ArrowUp} label={messages.send} disabled={!canSend} run={sendDraft} />
        )}
      </div>
    </div>
  );
}
