import { hashJson } from "@gesso/canvas-doc";
import { type CanvasAgentFocusPolicy, GessoError, type NodeSummary } from "@gesso/protocol";
import { hasToolCall, isStepCount, streamText, toUIMessageStream, type UIMessageChunk } from "ai";
import { z } from "zod";
import { REPLY_MESSAGES } from "../../i18n/replies.ts";
import { toProviderError } from "../../media/provider-error.ts";
import { gate } from "../../targeting/gate.ts";
import { getInputJsonSchema } from "../../tools/input.ts";
import { canvasInstructions, getAvailableTools } from "../../tools/registry.ts";
import { type CanvasTool, defineTool } from "../../tools/tool.ts";
import { canvasToolSet } from "../../tools/tool-set.ts";
import { buildClarification } from "../clarification.ts";
import type { Planner, PlannerTurn } from "../planner.ts";
import { type ChatModel, withModelTimeout } from "./language-model.ts";

/** `ChatRun` reports errors and cancellation itself, and `custom` holds provider metadata. */
const OMITTED_CHUNK_TYPES = new Set<UIMessageChunk["type"]>(["error", "abort", "custom"]);

/** Creates a planner in which `model` chooses the tool calls. A 429 or 5xx is retried twice. */
export function createModelPlanner(model: ChatModel, timeoutMs = 120_000): Planner {
  return async (turn) => {
    const { session, messages, maxSteps, signal } = turn;
    if (clarifyAmbiguousSelection(turn)) return;
    const tools = [...getAvailableTools(session.access), createAskPersonTool(turn)];
    session.planner = {
      model: model.modelId.slice(0, 256),
      promptVersion: computePromptVersion(tools),
    };
    const toolSet = canvasToolSet(session, tools);
    let streamError: unknown;
    let hasPendingToolCalls = false;
    const result = streamText({
      model: withModelTimeout(model, timeoutMs),
      instructions: `${canvasInstructions}\n\n${describeScene(turn)}`,
      messages,
      tools: toolSet,
      stopWhen: [isStepCount(maxSteps), hasToolCall("ask_person")],
      abortSignal: signal,
      // Otherwise any telemetry integration in the host process would receive users' prompts.
      telemetry: { isEnabled: false },
      prepareStep: () => void session.onProgress?.({ state: "planning" }),
      onStepEnd({ toolCalls, usage }) {
        turn.addUsage(usage);
        // The SDK rejects malformed JSON and unknown tool names before `callTool` can log them.
        for (const { toolName, toolCallId } of toolCalls.filter(({ invalid }) => invalid)) {
          const tool = tools.find(({ name }) => name === toolName)?.name;
          const error = tool ? "invalid_input" : "not_found";
          session.logEvent({ kind: "tool", tool, toolCallId, outcome: "failed", error, ms: 0 });
        }
        hasPendingToolCalls =
          toolCalls.length > 0 && toolCalls.every((call) => call.toolName !== "ask_person");
      },
      onError({ error }) {
        streamError ??= error;
      },
    });
    const chunks = toUIMessageStream({
      stream: result.stream,
      tools: toolSet,
      sendStart: false,
      sendFinish: false,
      sendReasoning: false,
      onError: (error) =>
        error instanceof GessoError
          ? turn.reportError(error).message
          : "The model's tool call has malformed JSON or an unknown tool name.",
    });
    try {
      for await (const chunk of chunks) {
        if (!OMITTED_CHUNK_TYPES.has(chunk.type)) turn.write(chunk);
      }
    } catch (error) {
      streamError ??= error;
    }
    if (streamError) throw toProviderError("model", streamError);
    if (hasPendingToolCalls && !signal.aborted) turn.writeText(REPLY_MESSAGES.stepLimitReached);
  };
}

/** Hashes the system instructions and the definitions of `tools`. */
function computePromptVersion(tools: CanvasTool[]): string {
  const toolDefinitions = tools.map(({ name, description, fields }) => [
    name,
    description,
    getInputJsonSchema(fields),
  ]);
  return hashJson([canvasInstructions, toolDefinitions]).slice(0, 12);
}

/** Asks the user, before any model call, if a command is ambiguous among several selected nodes. */
function clarifyAmbiguousSelection({
  command,
  scene,
  isClarificationResponse,
  requestClarification,
}: PlannerTurn): boolean {
  if (!command || isClarificationResponse) return false;
  const gateResult = gate(command, scene);
  const isAmbiguous = gateResult.outcome === "ask" && gateResult.doubt.startsWith("several");
  if (!isAmbiguous || gateResult.targets.source !== "selected") return false;
  requestClarification(buildClarification(command, gateResult.doubt, gateResult.candidates));
  return true;
}

/** Includes only ids and counts, because untrusted canvas text must not enter the system prompt. */
function describeScene({ scene }: PlannerTurn): string {
  const formatIds = (nodes: NodeSummary[]): string =>
    JSON.stringify(
      nodes
        .slice(0, 20)
        .filter(({ id }) => isOpaqueId(id))
        .map(({ id }) => id),
    );
  const focusInstruction = FOCUS_POLICY_INSTRUCTIONS[scene.focusPolicy ?? "auto"];
  return `The canvas has ${scene.nodeCount} nodes. ${scene.selectedCount} are selected: ${formatIds(scene.selected)}. The latest result: ${formatIds(scene.latest)}.${focusInstruction && ` Unless the person points at a node, ${focusInstruction}. resolve_target follows that.`}`;
}

const FOCUS_POLICY_INSTRUCTIONS: Record<CanvasAgentFocusPolicy, string> = {
  auto: "",
  selected: "act on the selection alone, and ask if there is none",
  latest_result: "edit or vary the latest result, whatever is selected",
  original: "edit or vary the original of the selection, or else of the latest result",
  slot: "generate into the selected slot, or else the empty one in view",
};

/** Node ids are user-controlled, so one that resembles a sentence could be a prompt injection. */
function isOpaqueId(id: string): boolean {
  const words = id.split(/[_.:-]|(?<=[a-z])(?=[A-Z])/).filter((part) => /^[a-z]{2,}$/i.test(part));
  return /^[\w.:-]{1,48}$/.test(id) && words.length < 3;
}

const askPersonShape = {
  question: z.string().min(1).max(500),
  options: z.array(z.string().max(200)).max(6).default([]).describe("Answers to offer."),
};

function createAskPersonTool({ requestClarification }: PlannerTurn): CanvasTool {
  return defineTool({
    name: "ask_person",
    description: "Asks the person one question, and ends your turn.",
    fields: askPersonShape,
    effect: "read",
    async run({ question, options }) {
      requestClarification({
        reason: "model",
        question,
        options: options.map((label) => ({ label, message: label })),
      });
      return { status: "asked" };
    },
  });
}
