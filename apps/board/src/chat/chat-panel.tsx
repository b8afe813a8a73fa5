import { useLive } from "@gesso/client-adapter/react";
import { Sparkles } from "lucide-react";
import { useMessages } from "../i18n/messages.ts";
import { useBoard, useCanEdit } from "../state/board.ts";
import { Notice } from "../ui/notice.tsx";
import { Composer } from "./composer.tsx";
import { TurnView } from "./turn-view.tsx";

export function ChatPanel() {
  const messages = useMessages();
  const { chat, ui } = useBoard();
  const canEdit = useCanEdit();
  const turns = useLive(chat.turns);
  const suggestions = [...(canEdit ? messages.suggestedEdits : []), ...messages.suggestedViews];
  return (
    <>
      {turns.length ? (
        <div className="turn-list">
          <div role="log">
            {turns.map((turn) => (
              <TurnView key={turn.id} turn={turn} isLatest={turn === turns.at(-1)} />
            ))}
          </div>
        </div>
      ) : (
        <Notice
          icon={Sparkles}
          title={messages.chatTitle}
          text={canEdit ? messages.chatText : messages.chatReadOnlyText}
        >
          <div className="choice-list">
            {suggestions.map((suggestion) => (
              <button
                key={suggestion}
                type="button"
                onClick={() => ui.setState({ chatDraft: suggestion, focusRequest: "message" })}
              >
                {suggestion}
              </button>
            ))}
          </div>
        </Notice>
      )}
      <Composer isRunning={!!turns.at(-1)?.open} />
    </>
  );
}
