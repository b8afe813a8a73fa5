import type {
  CanvasClarificationPart,
  CanvasScene,
  GessoError,
  WithRevision,
} from "@gesso/protocol";
import type { LanguageModelUsage, ModelMessage, UIMessageChunk } from "ai";
import type { LocalizedText } from "../i18n/language.ts";
import type { Session } from "../session/session.ts";
import type { ChatCommand } from "./command.ts";

/** A planner's input and output callbacks for one chat request. */
export interface PlannerTurn {
  session: Session;
  scene: WithRevision<CanvasScene>;
  messages: ModelMessage[];
  /** The parsed request, if it matches a command rule. */
  command?: ChatCommand;
  /** True if the request responds to a clarification question. */
  isClarificationResponse: boolean;
  maxSteps: number;
  signal: AbortSignal;
  write(chunk: UIMessageChunk): void;
  writeText(text: LocalizedText): void;
  requestClarification(question: CanvasClarificationPart): void;
  /** Adds one model call's token usage to the run's total. */
  addUsage(usage: LanguageModelUsage): void;
  /** Passes any internal cause to `onError`, and returns an error that is safe for the client. */
  reportError(error: unknown): GessoError;
}

/** Selects and executes the tool calls for one chat request. */
export type Planner = (turn: PlannerTurn) => Promise<void>;
