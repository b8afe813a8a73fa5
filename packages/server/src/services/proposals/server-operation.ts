import { type CanvasData, copyJson, hashJson } from "@gesso/canvas-doc";
import { getPlanOperation } from "@gesso/ops";
import {
  type ApprovalPending,
  type OperationResult,
  type PlanEvidence,
  parseInput,
} from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { getEventActor } from "../../events/event.ts";
import type { Commit } from "../../rooms/commit.ts";
import type { Room } from "../../rooms/room.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { proposePlans } from "./propose-plans.ts";

/** The options that a caller can set on a save, an import, a revert or a restore. */
export interface ServerOperationOptions {
  operationId?: string;
  baseCanvasRevision?: string;
  evidence?: PlanEvidence;
  dryRun?: boolean;
  traceId: string;
}

interface ServerOperationProposal extends ServerOperationOptions {
  caller: Caller;
  /** The operation's name and its own plan fields. */
  fields: { operation: string; canvasData?: CanvasData; [field: string]: unknown };
}

/**
 * Builds the plan for one of `SERVER_OPERATIONS` and proposes it. A person's plan is applied
 * directly, and an agent's is subject to the policy.
 */
export async function proposeServerOperation(
  commit: Commit,
  room: Room,
  dependencies: ServiceDependencies,
  { caller, traceId, dryRun, fields, ...envelope }: ServerOperationProposal,
): Promise<OperationResult | ApprovalPending> {
  const { canvasData, ...operationFields } = fields;
  // The default operationId makes a retry idempotent for as long as the canvas is unchanged.
  const logPosition = canvasData ? commit.record.head : commit.record.revision;
  const requestHash = hashJson([operationFields, getEventActor(caller), logPosition]);
  const operationId = `${fields.operation}_${requestHash.slice(0, 20)}`;
  const input = copyJson({ operationId, ...envelope, ...operationFields });
  const plan = parseInput(
    getPlanOperation(fields).schema,
    canvasData ? { ...input, canvasData } : input,
  );
  const result = await proposePlans(commit, room, dependencies, {
    caller,
    plans: [{ plan, path: [] }],
    dryRun,
    traceId,
  });
  return "approval" in result ? result : (result.results[0] as OperationResult);
}
