import type { OperationResult, OperationState } from "@gesso/protocol";
import type { LogEvent, TypedEvent } from "./event.ts";
import { formatRevision } from "./revision.ts";

/** The idempotency record of an operation id. It is written atomically with its event. */
export interface OperationRow {
  operationId: string;
  digest: string;
  state: OperationState;
  result?: OperationResult;
}

/** Returns undefined for a `plan_refused` or `plan_shadowed` event, so its id can be reused. */
export function toOperationRow(event: LogEvent): OperationRow | undefined {
  const { operationId, kind, detail } = event;
  if (!operationId || !("state" in detail) || !detail.state) return undefined;
  if (kind === "plan_refused" || kind === "plan_shadowed") return undefined;
  const row = { operationId, digest: detail.digest, state: detail.state };
  return event.kind === "plan" ? { ...row, result: toOperationResult(event) } : row;
}

export function toOperationResult(event: TypedEvent<"plan">): OperationResult {
  const { plan, result, revision = formatRevision(event) } = event.detail;
  return { operationId: plan.operationId, ...result, ...revision, replayed: false };
}
