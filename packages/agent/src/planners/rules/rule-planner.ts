import { GessoError, toClientError } from "@gesso/protocol";
import type { LocalizedText } from "../../i18n/language.ts";
import {
  formatCountLimitMessage,
  getAppliedMessage,
  NOTICE_MESSAGES,
  REPLY_MESSAGES,
} from "../../i18n/replies.ts";
import { gate } from "../../targeting/gate.ts";
import type { ResolvedTargets } from "../../targeting/resolve-targets.ts";
import { callTool } from "../../tools/call-tool.ts";
import { MAX_RESULT_COUNT } from "../../tools/media-generation.ts";
import { getAvailableTools } from "../../tools/registry.ts";
import type { ToolOutput } from "../../tools/tool.ts";
import { buildClarification } from "../clarification.ts";
import type { ChatCommand } from "../command.ts";
import type { Planner, PlannerTurn } from "../planner.ts";
import { findReplacementCandidates, planEditSteps, planReplaceStep } from "./image-steps.ts";
import { planCommandSteps, type ToolStep, toNodeIds } from "./steps.ts";

/** The planner used without a model. Runs the parsed command through `gate`, then calls tools. */
export const runRulePlanner: Planner = async (turn) => {
  const { command, scene, session } = turn;
  if (!command) return turn.writeText(REPLY_MESSAGES.commandHelp);
  const { action, count = 1 } = command;
  if ((action === "generate" || action === "vary") && (count < 1 || count > MAX_RESULT_COUNT)) {
    return turn.writeText(formatCountLimitMessage(MAX_RESULT_COUNT));
  }
  const gateResult = gate(command, scene);
  if (gateResult.outcome === "ask") {
    return turn.requestClarification(
      buildClarification(command, gateResult.doubt, gateResult.candidates),
    );
  }
  const { nodes, source, confidence } = gateResult.targets;
  // This planner has no model: it carries out the user's literal command on the nodes in `scene`.
  const sceneNodes = [...scene.visible, ...scene.latest, ...scene.related];
  session.readSet.recordRead(scene.canvasRevision, toNodeIds(sceneNodes));
  if (source !== "selected" && confidence === "high")
    session.requestState.markTargets(toNodeIds(nodes), "named");

  const replyTexts = new Set<LocalizedText | undefined>();
  const steps = await planSteps(turn, command, gateResult.targets);
  for (const [index, step] of steps.entries()) {
    const output = await executeStep(turn, step, `call_${index + 1}`);
    replyTexts.add(getStepReply(command, step, output));
    const [createdNodeId] = (output.createdNodeIds as string[] | undefined) ?? [];
    if (createdNodeId && step.createNextStep) steps.push(step.createNextStep(createdNodeId));
  }
  if (replyTexts.size && gateResult.outcome === "notice")
    replyTexts.add(NOTICE_MESSAGES[gateResult.notice]);
  for (const text of replyTexts) if (text) turn.writeText(text);
};

/** Returns the tool calls for `command`, or an empty array after requesting clarification. */
async function planSteps(
  turn: PlannerTurn,
  command: ChatCommand,
  targets: ResolvedTargets,
): Promise<ToolStep[]> {
  const { session, scene, signal } = turn;
  const requestClarification = (
    ...questionArguments: [Parameters<typeof buildClarification>[1], ResolvedTargets["nodes"]?]
  ): ToolStep[] => {
    turn.requestClarification(buildClarification(command, ...questionArguments));
    return [];
  };
  const [firstTarget] = targets.nodes;
  if (command.action === "rewrite_text" && !command.text)
    return requestClarification("needs_wording");
  if (command.action === "edit") {
    const steps = await planEditSteps(session, command, targets.nodes, signal);
    return steps.length ? steps : requestClarification("no_crop_box");
  }
  if (command.action === "replace" && firstTarget) {
    // "Replace this" targets the selected revision, and "replace the original" its first version.
    const targetsSelf = command.target.kind !== "implied" && firstTarget.originalId;
    const replacementCandidates = targetsSelf ? [] : findReplacementCandidates(firstTarget, scene);
    if (replacementCandidates.length > 1)
      return requestClarification("which_successor", replacementCandidates);
    const targetId = targetsSelf ? firstTarget.id : (firstTarget.originalId ?? firstTarget.id);
    const isExplicitTarget = session.requestState.getTargetSource([firstTarget.id]) !== "inferred";
    if (targetId !== firstTarget.id && isExplicitTarget) {
      session.requestState.markTargets([targetId], "named");
    }
    return [await planReplaceStep(session, targetId, replacementCandidates[0], signal)];
  }
  return planCommandSteps(command, targets, scene);
}

/** Executes one tool call, and streams the same chunks that the AI SDK emits for a model's call. */
async function executeStep(
  turn: PlannerTurn,
  { tool: toolName, input }: ToolStep,
  stepName: string,
): Promise<ToolOutput> {
  const { session, signal, write } = turn;
  const tool = getAvailableTools(session.access).find((candidate) => candidate.name === toolName);
  if (!tool)
    throw new GessoError(
      "policy_denied",
      `Your role or the policy does not permit the tool ${toolName} on this canvas.`,
    );
  const toolCallId = `${session.runId}:${stepName}`;
  write({ type: "tool-input-available", toolCallId, toolName, input });
  try {
    const output = await callTool(session, tool, input, {
      id: toolCallId,
      idempotencyKey: toolCallId,
      signal,
    });
    write({ type: "tool-output-available", toolCallId, output });
    return output;
  } catch (error) {
    write({
      type: "tool-output-error",
      toolCallId,
      errorText: toClientError(error)?.message ?? `The ${toolName} call failed or was cancelled.`,
    });
    throw error;
  }
}

function getStepReply(
  { view }: ChatCommand,
  { tool, input }: ToolStep,
  output: ToolOutput,
): LocalizedText | undefined {
  if (tool === "set_view") {
    if (!output.delivered) return REPLY_MESSAGES.viewChangesDisabled;
    return input.operation === "fit_all" && view !== "fit_all"
      ? REPLY_MESSAGES.viewTargetNotFound
      : REPLY_MESSAGES.viewChanged;
  }
  if (output.status === "handed_over") return REPLY_MESSAGES.deferredToClient;
  return output.status === "applied" ? getAppliedMessage(String(output.operation)) : undefined;
}
