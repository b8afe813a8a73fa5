import { randomUUID } from "node:crypto";
import { hashJson } from "@gesso/canvas-doc";
import { type ChatRequest, chatRequestSchema, parseInput } from "@gesso/protocol";
import { createUIMessageStream, createUIMessageStreamResponse } from "ai";

import { createModelPlanner } from "../../planners/model/model-planner.ts";
import { runRulePlanner } from "../../planners/rules/rule-planner.ts";
import type { SessionAddress } from "../../session/delegation.ts";
import { openSession } from "../../session/session.ts";
import { ChatRun, DEFAULT_RUN_BUDGET } from "./chat-run.ts";
import { parseConversation } from "./conversation.ts";
import type { AgentRouteOptions } from "./options.ts";
import { RunPresence } from "./run-presence.ts";

/**
 * Runs one chat request and returns its UI message stream.
 *
 * @param address The server `url`, the `canvasId` and the caller's `token`.
 * @param body The chat request body, which is validated here.
 * @param options The agent's options, and a `signal` that cancels the run.
 * @throws GessoError if the body or token is invalid. Later errors are reported in the stream.
 */
export async function handleChatRequest(
  address: SessionAddress,
  body: ChatRequest,
  {
    model,
    modelTimeoutMs,
    media,
    leaseMs,
    budget,
    onError,
    onRecord,
    signal,
  }: AgentRouteOptions & { signal: AbortSignal },
): Promise<Response> {
  const request = parseInput(chatRequestSchema, body);
  const conversation = parseConversation(request);
  const { attention, messageId = `msg_${randomUUID()}`, retryKey } = conversation;
  const { approvalWaitMs = 120_000 } = request;
  const settings = { attention, messageId, media, leaseMs, approvalWaitMs, onRecord };
  const session = await openSession({ ...address, ...settings, readsOnlyByTools: true });
  if (retryKey) session.runId = `run_${hashJson([session.access.person, retryKey]).slice(0, 32)}`;

  const stream = createUIMessageStream({
    async execute({ writer }) {
      const presence = new RunPresence(session);
      const run = new ChatRun(session, {
        planner: model ? createModelPlanner(model, modelTimeoutMs) : runRulePlanner,
        budget: { ...DEFAULT_RUN_BUDGET, ...budget },
        write: (chunk) => writer.write(chunk),
        onProgress: (progress) => presence.showProgress(progress),
        onError,
      });
      try {
        await run.execute(conversation, signal);
      } finally {
        presence.close();
      }
    },
  });
  return createUIMessageStreamResponse({ stream });
}
