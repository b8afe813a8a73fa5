import type { OperationResult } from "@gesso/protocol";
import { type ApplyOptions, ensureOperationId, type PlanInput } from "../http/operation-calls.ts";
import type { Replica } from "../replica/replica.ts";

/** Sends an agent's plans over HTTP, and waits until their receipts arrive over the WebSocket. */
export function createPlanSender({ api, model, connection, lifetime }: Replica) {
  const inFlightOperationIds = new Set<string>();
  let lastCreatingOperationId: string | undefined;

  async function sendAndAwaitSync(
    operationIds: string[],
    options: ApplyOptions,
    sendRequest: (callOptions: ApplyOptions) => Promise<OperationResult[]>,
  ): Promise<OperationResult[]> {
    const signal = AbortSignal.any([lifetime.signal, ...(options.signal ? [options.signal] : [])]);
    if (!options.dryRun) for (const id of operationIds) inFlightOperationIds.add(id);
    try {
      const results = await sendRequest({ ...options, signal });
      const committedResults = results.filter(({ dryRun, shadow }) => !dryRun && !shadow);
      const hasAllReceipts = () =>
        committedResults.every(({ operationId }) => model.getReceipt(operationId));
      await connection.waitUntil(hasAllReceipts, signal);
      const lastCreatingResult = committedResults.findLast(
        ({ createdNodeIds }) => createdNodeIds.length,
      );
      if (lastCreatingResult) lastCreatingOperationId = lastCreatingResult.operationId;
      return results;
    } finally {
      for (const id of operationIds) inFlightOperationIds.delete(id);
    }
  }

  return {
    /** Resolves after any approval, once the replica has the result. Retries reuse the id. */
    async apply(input: PlanInput, options: ApplyOptions = {}): Promise<OperationResult> {
      const plan = ensureOperationId(input);
      const sendRequest = async (callOptions: ApplyOptions) => [await api.apply(plan, callOptions)];
      const [result] = await sendAndAwaitSync([plan.operationId], options, sendRequest);
      return result as OperationResult;
    },
    async applyAll(inputs: PlanInput[], options: ApplyOptions = {}): Promise<OperationResult[]> {
      const plans = inputs.map(ensureOperationId);
      const operationIds = plans.map(({ operationId }) => operationId);
      return sendAndAwaitSync(operationIds, options, (callOptions) =>
        api.applyAll(plans, callOptions),
      );
    },
    /** Returns the default `operationId` of `focus_latest_result`, which may still be in flight. */
    getLatestOperationId: (): string | undefined =>
      [...inFlightOperationIds].at(-1) ?? lastCreatingOperationId,
  };
}
