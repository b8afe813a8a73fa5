import { randomUUID } from "node:crypto";
import {
  type CanvasClarificationPart,
  type CanvasRunPart,
  GessoError,
  type RunState,
  toClientError,
} from "@gesso/protocol";
import type { LanguageModelUsage, UIMessageChunk } from "ai";
import { detectChatLanguage, type LocalizedText } from "../../i18n/language.ts";
import { NOTICE_MESSAGES, REPLY_MESSAGES } from "../../i18n/replies.ts";
import { getInternalCause } from "../../media/provider-error.ts";
import type { Planner } from "../../planners/planner.ts";
import { parseCommandWithHistory } from "../../planners/rules/parse-command.ts";
import { createRequestLogEvent } from "../../session/log-events.ts";
import { canvasPartWriter } from "../../session/part-writer.ts";
import type { Session } from "../../session/session.ts";
import type { RunProgress } from "../../session/settings.ts";
import type { ChatConversation } from "./conversation.ts";
import type { RunBudget } from "./options.ts";

export const DEFAULT_RUN_BUDGET: RunBudget = { steps: 12, toolCalls: 40, timeMs: 600_000 };

interface ChatRunOptions {
  planner: Planner;
  budget: RunBudget;
  write(chunk: UIMessageChunk): void;
  onProgress?(progress: RunProgress): void;
  onError?(error: unknown): void;
}

/** Keeps the response from reaching a proxy's idle timeout, which is commonly 60 seconds. */
const HEARTBEAT_INTERVAL_MS = 15_000;
const TERMINAL_STATES: RunState[] = ["done", "asked", "failed", "cancelled"];

/** Executes one chat request: streams its state changes and enforces its budget. */
export class ChatRun {
  readonly #session: Session;
  readonly #startTimeMs = performance.now();
  #status: CanvasRunPart;
  #usage: CanvasRunPart["usage"];
  #toolCallCount = 0;
  /** Set if the run asked a clarification question. */
  #clarificationReason: string | undefined;
  #hasWrittenText = false;
  readonly #options: ChatRunOptions;

  constructor(session: Session, options: ChatRunOptions) {
    this.#options = options;
    const write = (chunk: UIMessageChunk): void => this.#writeChunk(chunk);
    const onProgress = (progress: RunProgress): void => this.#updateProgress(progress);
    this.#session = Object.assign(session, { parts: canvasPartWriter({ write }), onProgress });
    this.#status = { runId: session.runId, state: "planning" };
  }

  async execute(
    { messages, userTexts }: ChatConversation,
    cancelSignal: AbortSignal,
  ): Promise<void> {
    const { planner, budget } = this.#options;
    const session = this.#session;
    const timeoutSignal = AbortSignal.timeout(Math.ceil(budget.timeMs));
    const signal = AbortSignal.any([cancelSignal, timeoutSignal]);
    const command = parseCommandWithHistory(userTexts);
    session.language = command?.language ?? detectChatLanguage(userTexts.join(""));
    this.#writeChunk({ type: "start", messageId: `msg_${randomUUID()}` });
    this.#updateProgress({ state: "planning" });
    const heartbeatTimer = setInterval(() => this.#writeStatus(), HEARTBEAT_INTERVAL_MS);
    try {
      const scene = await session.scene(signal);
      session.logEvent({ ...createRequestLogEvent(scene, command), messageId: session.messageId });
      // The user gave the instruction about these nodes as they are now.
      session.readSet.recordRead(
        scene.canvasRevision,
        scene.selected.map(({ id }) => id),
      );
      // Pin the selection and viewport, because live presence is lost if the tab closes mid-run.
      const selectedNodeIds =
        session.attention?.selectedNodeIds ?? scene.selected.map(({ id }) => id);
      session.attention = { ...session.attention, selectedNodeIds, viewport: scene.viewport };
      session.requestState.markTargets(selectedNodeIds, "selected");
      this.#options.onProgress?.({ state: "planning" });
      await planner({
        session,
        scene,
        messages,
        command,
        signal,
        isClarificationResponse: userTexts.length > 1,
        maxSteps: budget.steps,
        write: (chunk) => this.#writeChunk(chunk),
        writeText: (text) => this.#writeText(text),
        requestClarification: (question) => this.#requestClarification(question),
        addUsage: (usage) => this.#addUsage(usage),
        reportError: (error) => this.#reportError(error),
      });
      signal.throwIfAborted();
      this.#finish(
        this.#clarificationReason
          ? "asked"
          : session.requestState.pendingOperationIds.size
            ? "waiting"
            : "done",
      );
    } catch (error) {
      if (cancelSignal.aborted) this.#finish("cancelled");
      else
        this.#finishWithError(
          timeoutSignal.aborted ? createRunTimeoutError(budget) : this.#reportError(error),
        );
    } finally {
      clearInterval(heartbeatTimer);
    }
  }

  #updateProgress(progress: RunProgress): void {
    if (TERMINAL_STATES.includes(this.#status.state)) return;
    if (progress.state === "running" && ++this.#toolCallCount > this.#options.budget.toolCalls) {
      throw new GessoError(
        "forbidden",
        `This request reached its limit of ${this.#options.budget.toolCalls} tool calls.`,
      );
    }
    this.#status = { runId: this.#session.runId, state: progress.state, tool: progress.tool };
    this.#writeStatus();
    this.#options.onProgress?.(progress);
  }

  #writeStatus(): void {
    this.#session.parts?.("canvasRun", this.#status.runId, { ...this.#status, usage: this.#usage });
  }

  #addUsage({ inputTokens = 0, outputTokens = 0 }: LanguageModelUsage): void {
    const previousUsage = this.#usage ?? { modelCalls: 0, inputTokens: 0, outputTokens: 0 };
    this.#usage = {
      modelCalls: previousUsage.modelCalls + 1,
      inputTokens: previousUsage.inputTokens + inputTokens,
      outputTokens: previousUsage.outputTokens + outputTokens,
    };
  }

  #writeChunk(chunk: UIMessageChunk): void {
    if (chunk.type === "text-delta") this.#hasWrittenText = true;
    this.#options.write(chunk);
  }

  #writeText(text: LocalizedText): void {
    const { language = "en" } = this.#session;
    const id = randomUUID();
    const separator = this.#hasWrittenText && language === "en" ? " " : "";
    this.#writeChunk({ type: "text-start", id });
    this.#writeChunk({ type: "text-delta", id, delta: separator + text[language] });
    this.#writeChunk({ type: "text-end", id });
  }

  #requestClarification(part: CanvasClarificationPart): void {
    this.#clarificationReason = part.reason;
    this.#writeText({ zh: part.question, en: part.question });
    this.#session.parts?.("canvasClarification", this.#status.runId, part);
  }

  #reportError(error: unknown): GessoError {
    const clientError = toClientError(error);
    const internalCause = getInternalCause(error);
    if (internalCause) this.#options.onError?.(internalCause);
    return (
      clientError ??
      new GessoError("internal", "Internal error in the agent. See the server log for the cause.")
    );
  }

  #finishWithError(error: GessoError): void {
    const isRejected = error.code === "approval_rejected";
    const { zh, en } = REPLY_MESSAGES.failurePrefix;
    this.#writeText(
      isRejected
        ? REPLY_MESSAGES.approvalRejected
        : { zh: zh + error.message, en: en + error.message },
    );
    this.#finish(isRejected ? "done" : "failed", isRejected ? undefined : error);
  }

  #finish(state: RunState, error?: GessoError): void {
    const { caveats, pendingOperationIds } = this.#session.requestState;
    for (const caveat of caveats) this.#writeText(NOTICE_MESSAGES[caveat]);
    if (pendingOperationIds.size) this.#writeText(REPLY_MESSAGES.approvalPending);
    this.#status = { runId: this.#status.runId, state, error: error?.toJSON() };
    this.#writeStatus();
    const ms = Math.round(performance.now() - this.#startTimeMs);
    const [asked, usage] = [this.#clarificationReason, this.#usage];
    this.#session.logEvent({ kind: "run", state, asked, error: error?.code, usage, ms });
    if (error) this.#writeChunk({ type: "error", errorText: error.message });
    this.#writeChunk({ type: "finish", finishReason: error ? "error" : "stop" });
  }
}

function createRunTimeoutError({ timeMs }: RunBudget): GessoError {
  return new GessoError(
    "unavailable",
    `The request timed out after ${timeMs / 1000} s. Retry it, or split it into smaller requests.`,
  );
}
