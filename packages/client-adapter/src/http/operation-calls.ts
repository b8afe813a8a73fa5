import type { CanvasOperationPlan } from "@gesso/ops";
import {
  type ApprovalPending,
  type BatchResult,
  GessoError,
  type OperationResult,
  type PlanEvidence,
} from "@gesso/protocol";
import { generateId, type WithOptionalId } from "../common/generate-id.ts";
import type { CanvasApi } from "./api.ts";
import { deserializeError } from "./responses.ts";
import { assertKnownOptions, type CallOptions } from "./transport.ts";

/** A plan. If `operationId` is omitted, one is generated and reused for every retry. */
export type PlanInput = WithOptionalId<CanvasOperationPlan, "operationId">;

export interface ProposeOptions extends CallOptions {
  dryRun?: boolean;
  include?: "canvasData";
}
export interface ApplyOptions extends Omit<ProposeOptions, "include"> {
  /** Called if the plan requires approval. Aborting stops the wait, but leaves it pending. */
  onApproval?(pending: ApprovalPending): void;
}
/** The options of `revert` and `restore`. */
export interface RevertOptions extends CallOptions {
  operationId?: string;
  baseCanvasRevision?: string;
  evidence?: PlanEvidence;
  dryRun?: boolean;
}

/** Well below 60 seconds, a common idle timeout of proxies. */
const LONG_POLL_TIMEOUT_SECONDS = 25;

/**
 * Returns true if a change is pending approval and has not been applied.
 * @param response The result of `propose`, `proposeAll`, `revert`, `restore` or `importFile`.
 */
export function needsApproval(response: object): response is ApprovalPending {
  return "approval" in response;
}

export function ensureOperationId(plan: PlanInput): CanvasOperationPlan {
  return { ...plan, operationId: plan.operationId ?? generateId("op") } as CanvasOperationPlan;
}

export function createOperationCalls(api: CanvasApi) {
  /** The route's result mirrors the body: an `OperationResult` for a plan, or a `BatchResult`. */
  function sendPlans(
    plans: { operationPlan: CanvasOperationPlan },
    options: ProposeOptions,
  ): Promise<OperationResult | ApprovalPending>;
  function sendPlans(
    plans: { operationPlans: CanvasOperationPlan[] },
    options: ProposeOptions,
  ): Promise<BatchResult | ApprovalPending>;
  async function sendPlans(
    plans: { operationPlan?: CanvasOperationPlan; operationPlans?: CanvasOperationPlan[] },
    { dryRun, include, ...call }: ProposeOptions,
  ) {
    assertKnownOptions(call);
    return api.fetchData("POST", "/agent-operations", {
      ...call,
      json: { ...plans, dryRun },
      query: { include },
      idempotent: true,
    });
  }

  const toRevertRequest = ({ signal, headers, ...fields }: RevertOptions) => ({
    signal,
    headers,
    json: { ...fields, operationId: fields.operationId ?? generateId("op") },
    idempotent: true,
  });

  const calls = {
    /**
     * Proposes a plan. Returns its result or, without waiting, its pending approval.
     * @param plan The plan to validate and apply.
     */
    propose: (plan: PlanInput, options: ProposeOptions = {}) =>
      sendPlans({ operationPlan: ensureOperationId(plan) }, options),
    /**
     * Like `propose`, for a batch.
     * @param plans Up to 100 plans, which are applied atomically.
     */
    proposeAll: (plans: PlanInput[], options: ProposeOptions = {}) =>
      sendPlans({ operationPlans: plans.map(ensureOperationId) }, options),
    /**
     * Returns an operation's state, plan, policy decision, approval and result.
     * @param operationId The plan's `operationId`.
     * @param options `wait` is a long-poll timeout in seconds, used while the approval is pending.
     */
    operation: (operationId: string, { wait, ...call }: CallOptions & { wait?: number } = {}) =>
      api.fetchData("GET", "/operations/:operationId", {
        ...call,
        params: { operationId },
        query: { wait },
      }),
    /**
     * Waits until an operation is decided. Returns its result, or throws if it was not applied.
     * @param operationId The plan's `operationId`.
     */
    async outcome(operationId: string, call: CallOptions = {}): Promise<OperationResult> {
      for (;;) {
        const { state, result, error, approval } = await calls.operation(operationId, {
          ...call,
          wait: LONG_POLL_TIMEOUT_SECONDS,
        });
        if (result) return result;
        if (error) throw deserializeError(error);
        if (state === "waiting") continue;
        const code = state === "rejected" ? "approval_rejected" : "approval_closed";
        const reasonSuffix = approval?.reason ? `: ${approval.reason}` : ".";
        throw new GessoError(code, `Operation "${operationId}" is ${state}${reasonSuffix}`);
      }
    },
    /**
     * Proposes a plan, waits for its approval if it requires one, and returns its result.
     * @param plan The plan to validate and apply.
     */
    async apply(
      plan: PlanInput,
      { onApproval, ...call }: ApplyOptions = {},
    ): Promise<OperationResult> {
      const response = await calls.propose(plan, call);
      if (!needsApproval(response)) return response;
      onApproval?.(response);
      return calls.outcome(response.operationId, call);
    },
    /**
     * Like `apply`, for a batch.
     * @param inputs Up to 100 plans, which are applied atomically.
     */
    async applyAll(
      inputs: PlanInput[],
      { onApproval, ...call }: ApplyOptions = {},
    ): Promise<OperationResult[]> {
      const plans = inputs.map(ensureOperationId);
      const response = await calls.proposeAll(plans, call);
      if (!needsApproval(response)) return response.results;
      onApproval?.(response);
      const results: OperationResult[] = [];
      for (const { operationId } of plans) results.push(await calls.outcome(operationId, call));
      return results;
    },
    /**
     * Cancels an operation while its approval is pending.
     * @param operationId One of the caller's own operations.
     */
    cancel: (operationId: string, call?: CallOptions) =>
      api.fetchData("POST", "/operations/:operationId/cancel", {
        ...call,
        params: { operationId },
        idempotent: true,
      }),
    /**
     * Reverts a single operation, as a new event.
     * @param operationId The operation to revert. `options.operationId` identifies the revert.
     */
    revert: async (operationId: string, options: RevertOptions = {}) =>
      api.fetchData("POST", "/operations/:operationId/revert", {
        ...toRevertRequest(options),
        params: { operationId },
      }),
    /**
     * Restores earlier content, as a new event.
     * @param revision The `canvasRevision` to restore.
     */
    restore(revision: string, options: RevertOptions = {}) {
      const request = toRevertRequest(options);
      return api.fetchData("POST", "/restore", { ...request, json: { ...request.json, revision } });
    },
  };
  return calls;
}
