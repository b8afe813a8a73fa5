import {
  type Conversation,
  createConversation,
  createMediaInbox,
  type LiveCanvas,
} from "@gesso/client-adapter";

const MAX_STORED_TURNS = 50;

/**
 * Creates the conversation for `canvas` and persists its turns in `sessionStorage`, because the
 * server stores no chat history.
 */
export function createPersistedConversation(canvas: LiveCanvas): Conversation {
  const storageKey = `gesso.chat.${canvas.status.get().identity?.person}.${canvas.id}`;
  const inbox = createMediaInbox(canvas);
  const conversation = createConversation(canvas, {
    turns: JSON.parse(sessionStorage.getItem(storageKey) ?? "[]"),
    // In some `canvasAgentWritebackMode` settings the client, not the server, inserts results.
    onPart(part) {
      if (part.type === "data-canvasOperation") inbox.addOperation(part.data);
      if (part.type === "data-canvasMedia") inbox.addMedia(part.data.mediaItems, part.data);
    },
  });
  conversation.turns.subscribe((turns) => {
    if (!turns.at(-1)?.open)
      sessionStorage.setItem(storageKey, JSON.stringify(turns.slice(-MAX_STORED_TURNS)));
  });
  return conversation;
}
