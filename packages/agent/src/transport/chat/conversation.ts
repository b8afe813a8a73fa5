import { getOwnProperty, hashJson } from "@gesso/canvas-doc";
import { normalizeCanvasAgentContext } from "@gesso/ops";
import {
  type ChatMessage,
  type ChatRequest,
  createFieldError,
  parseInput,
  type UserFocusInput,
  userFocusSchema,
} from "@gesso/protocol";
import type { ModelMessage } from "ai";

const MAX_MESSAGE_LENGTH = 8000;
const MAX_MESSAGE_COUNT = 40;

export interface ChatConversation {
  /** Text only. File parts would need a fetch, and a client's system messages are untrusted. */
  messages: ModelMessage[];
  /** The last user message, preceded by those that received a clarification question. */
  userTexts: string[];
  messageId?: string;
  attention: UserFocusInput;
  /** Equal for retries of this request. Undefined without a message id, or when regenerating. */
  retryKey?: string;
}

export function parseConversation(request: ChatRequest): ChatConversation {
  const { message, messages: previousMessages = [], trigger } = request;
  const newMessage =
    typeof message === "string" ? { role: "user" as const, content: message } : message;
  const recentMessages: ChatMessage[] = [...previousMessages, ...(newMessage ? [newMessage] : [])]
    .filter(({ role }) => role !== "system")
    .slice(-MAX_MESSAGE_COUNT);
  const lastMessage = recentMessages.at(-1);
  const fieldPath = [message === undefined ? "messages" : "message"];
  if (lastMessage?.role !== "user" || !getMessageText(lastMessage)) {
    throw createFieldError(fieldPath, "must end with a user message that has non-empty text");
  }
  if (getMessageText(lastMessage).length > MAX_MESSAGE_LENGTH) {
    throw createFieldError(
      fieldPath,
      `has ${getMessageText(lastMessage).length} characters, which exceeds the maximum of ${MAX_MESSAGE_LENGTH}`,
      "too_large",
    );
  }

  const userTexts = [getMessageText(lastMessage)];
  for (
    let index = recentMessages.length - 2;
    index > 0 && isQuestion(recentMessages[index]);
    index -= 2
  ) {
    userTexts.unshift(
      getMessageText(recentMessages[index - 1] as ChatMessage).slice(0, MAX_MESSAGE_LENGTH),
    );
  }
  const context = normalizeCanvasAgentContext(request.canvasAgentContext ?? request.contextPayload);
  const {
    selectedNodeIds = context?.selectedNodeIds,
    viewport = context?.viewport,
    focusPolicy = context?.focusPolicy,
  } = request;
  const isRetryable = lastMessage.id !== undefined && trigger !== "regenerate-message";
  return {
    messages: recentMessages.flatMap(toModelMessages),
    userTexts,
    messageId: lastMessage.id,
    attention: parseInput(userFocusSchema, { selectedNodeIds, viewport, focusPolicy }),
    retryKey: isRetryable
      ? hashJson([request.id, lastMessage.id, userTexts, selectedNodeIds])
      : undefined,
  };
}

function getMessageText({ parts, content = "" }: ChatMessage): string {
  const texts = parts?.flatMap(({ type, text }) =>
    type === "text" && typeof text === "string" ? text : [],
  );
  return (texts?.length ? texts.join("\n") : content).trim().toWellFormed();
}

function isQuestion(message: ChatMessage | undefined): boolean {
  if (message?.role !== "assistant") return false;
  const hasClarificationPart = message.parts?.some(
    ({ type }) => type === "data-canvasClarification",
  );
  return hasClarificationPart || /[?？]/.test(getMessageText(message));
}

/** Appends the ids of applied operations to the text, so that the model can resolve "undo that". */
function toModelMessages(message: ChatMessage): ModelMessage[] {
  const operationSummaries = (message.parts ?? []).flatMap(({ type, data }) => {
    const summaryValues = ["operation", "operationId", "createdNodeIds"].map((key) =>
      getOwnProperty(data, key),
    );
    return type === "data-canvasOperation" ? JSON.stringify(summaryValues) : [];
  });
  const content = [getMessageText(message), ...operationSummaries]
    .join("\n")
    .trim()
    .slice(0, MAX_MESSAGE_LENGTH);
  const role = message.role === "user" ? "user" : "assistant";
  return content ? [{ role, content: content.toWellFormed() }] : [];
}
