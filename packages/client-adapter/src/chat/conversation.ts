import type { ChatMessage, ChatPart } from "@gesso/protocol";
import type { LiveCanvas } from "../canvas/connect-canvas.ts";
import { generateId } from "../common/generate-id.ts";
import { type Live, ObservableValue } from "../common/observable.ts";
import { applyChatPart, type Turn } from "./turn.ts";

/** The server ignores older turns in a request's history. */
const MAX_HISTORY_TURNS = 20;

export interface ConversationOptions {
  /** The turns of an earlier conversation to resume. */
  turns?: readonly Turn[];
  onPart?(part: ChatPart): void;
}

export type Conversation = ReturnType<typeof createConversation>;

/**
 * Creates the observable state of a chat with the agent.
 *
 * @param canvas Supplies the selection, viewport and HTTP client for each request.
 * @param options The initial `turns`, and a listener for streamed parts.
 */
export function createConversation(canvas: LiveCanvas, options: ConversationOptions = {}) {
  const cancelIfOpen = (turn: Turn): Turn =>
    turn.open ? { ...turn, open: false, state: "cancelled" } : turn;
  const turns = new ObservableValue<readonly Turn[]>(options.turns?.map(cancelIfOpen) ?? []);
  let abortController: AbortController | undefined;
  const cancel = (): void => abortController?.abort();

  /** Cancels any active run and sends `message`. A failure sets the turn's `error` and resolves. */
  async function send(message: string, nodeIds = canvas.selection.get()): Promise<void> {
    cancel();
    abortController = new AbortController();
    const { signal } = abortController;
    const id = generateId("message");
    const selectedNodeIds = [...nodeIds];
    const messages = turns.get().slice(-MAX_HISTORY_TURNS).flatMap(toChatMessages);
    const updateTurn = (transform: (turn: Turn) => Turn): void =>
      turns.set(turns.get().map((turn) => (turn.id === id ? transform(turn) : turn)));
    signal.addEventListener("abort", () => updateTurn(cancelIfOpen));
    turns.set([
      ...turns.get(),
      { id, message, selectedNodeIds, state: "planning", open: true, items: [] },
    ]);
    try {
      // The agent reads the server's state, so local edits must be saved before the request.
      await canvas.saved();
      const { source: _, ...viewport } = canvas.view.get();
      const userMessage: ChatMessage = { id, role: "user", content: message };
      const request = { messages, message: userMessage, selectedNodeIds, viewport };
      for await (const part of canvas.api.chat(request, { signal })) {
        updateTurn((turn) => applyChatPart(turn, part));
        options.onPart?.(part);
      }
      updateTurn((turn) => ({ ...turn, open: false }));
    } catch (cause) {
      const error = (cause as Error).message;
      if (!signal.aborted) updateTurn((turn) => ({ ...turn, open: false, state: "failed", error }));
    }
  }

  return {
    turns: turns as Live<readonly Turn[]>,
    send,
    cancel,
    clear(): void {
      cancel();
      turns.set([]);
    },
  };
}

function toChatMessages({ id, message, items }: Turn): ChatMessage[] {
  const responseText = items.flatMap((item) => (item.kind === "text" ? item.text : [])).join("\n");
  const userMessage: ChatMessage = { id, role: "user", content: message };
  return responseText ? [userMessage, { role: "assistant", content: responseText }] : [userMessage];
}
