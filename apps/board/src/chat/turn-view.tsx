import type { Turn, TurnItem } from "@gesso/client-adapter";
import { Check, LoaderCircle, ShieldCheck, X } from "lucide-react";
import { memo } from "react";
import { findMessage, useMessages } from "../i18n/messages.ts";
import { NodeChips } from "../nodes/node-chips.tsx";
import { useBoard } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";

export const TurnView = memo(function TurnView({
  turn,
  isLatest,
}: {
  turn: Turn;
  isLatest: boolean;
}) {
  const messages = useMessages();
  const { canvas, chat } = useBoard();
  const { message, items, question, state, open, error } = turn;
  const isThinking = open && (state === "planning" || state === "observing");
  function sendMessage(text: string, selectedNodeIds = turn.selectedNodeIds): void {
    canvas.select(selectedNodeIds);
    void chat.send(text);
  }
  return (
    <article className="turn" data-state={state} aria-busy={open}>
      <p className="user-message">{message}</p>
      {items.map((item) => (
        <TurnItemView key={item.kind + item.id} item={item} isTurnOpen={open} />
      ))}
      {isThinking && (
        <p className="turn-step">
          <LoaderCircle className="spinner" />
          {messages.turnThinking}
        </p>
      )}
      {state === "cancelled" && (
        <p className="turn-step">
          <X />
          {messages.turnCancelled}
        </p>
      )}
      {error && <p className="error">{error}</p>}
      {isLatest && !open && state === "failed" && (
        <IconButton showLabel label={messages.retry} run={() => sendMessage(message)} />
      )}
      {isLatest && !open && question && (
        <div className="choice-list">
          {question.options.map((option) => (
            <button
              key={option.label + option.selectedNodeIds}
              type="button"
              onClick={() => sendMessage(option.message, option.selectedNodeIds)}
            >
              {option.label}
            </button>
          ))}
        </div>
      )}
    </article>
  );
});

function TurnItemView({ item, isTurnOpen }: { item: TurnItem; isTurnOpen: boolean }) {
  const messages = useMessages();
  switch (item.kind) {
    case "text":
      return <p className="agent-message">{item.text.trim()}</p>;
    case "result":
      return <NodeChips nodeIds={item.nodeIds} />;
    case "approval":
      return (
        <p className="turn-step">
          <ShieldCheck />
          {messages.approvalStates[item.state]}
        </p>
      );
    case "step": {
      const outcomeIcon = item.state === "done" ? <Check /> : <X />;
      return (
        <p className="turn-step">
          {item.state === "running" && isTurnOpen ? (
            <LoaderCircle className="spinner" />
          ) : (
            outcomeIcon
          )}
          {findMessage(messages.actions, item.tool) ?? messages.readToolLabel}
        </p>
      );
    }
  }
}
