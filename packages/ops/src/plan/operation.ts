import type {
  Actor,
  CanvasData,
  CanvasDraft,
  Change,
  IncrementalTask,
  SkippedChange,
} from "@gesso/canvas-doc";
import type { Plan, RiskTier } from "@gesso/protocol";
import { commonPlanFields, envelopeFields } from "@gesso/protocol";
import { z } from "zod";

/** An operation's declared properties, read by the policy, the event log, tools and the docs. */
export interface OperationContract {
  schemaVersion: number;
  sideEffect:
    | "non_destructive"
    | "metadata_only"
    | "replace_media"
    | "delete"
    | "batch_layout"
    | "history";
  /** The minimum risk tier of a plan of this operation. */
  tier: RiskTier;
  scopes: ["write"];
  approvalMode: "none" | "conditional" | "required";
  /** The plan field that is the idempotency key. */
  idempotency: "operationId";
  /** A plan is verified once every value that it wrote has been read back from the document. */
  verification: "read_back";
  dataClass: "layout" | "text" | "media_reference" | "whole_canvas";
}

/** The inputs of `computeChanges` other than the canvas and the plan. */
export interface OperationContext {
  /** Unix time in milliseconds. */
  now: number;
  actor: Actor;
  /** Event log data for the operation or revision that a revert or restore plan references. */
  history?: {
    changes?: Change[];
    actor?: Actor;
    contract?: OperationContract;
    /** The ids of nodes that the operation created and a later event changed. */
    modifiedNodeIds?: string[];
    canvasData?: CanvasData;
    /** The custom roots at the revision of `canvasData`, which does not contain them. */
    customRoots?: string[];
  };
}

/** The return value of `computeChanges`. The changes themselves are recorded in the draft. */
export interface OperationOutcome {
  createdNodeIdsByMediaItemId?: Record<string, string>;
  notReverted?: SkippedChange[];
  /** The risk tier of this plan. Defaults to `contract.tier`. */
  tier?: RiskTier;
  /** The ids of the existing nodes that the plan references. Defaults to those that it changes. */
  targetIds?: string[];
  /** The ids of nodes that move with the targets. A child has no change of its own. */
  carriedIds?: string[];
}

interface OperationDefinition<Name extends string, Fields extends z.ZodRawShape> {
  name: Name;
  /** When to use the operation. Shown in tool definitions and in the reference. */
  description: string;
  /** The operation's own fields, excluding `envelopeFields` and `commonPlanFields`. */
  fields: Fields;
  contract: Pick<OperationContract, "sideEffect" | "tier" | "dataClass"> &
    Partial<Pick<OperationContract, "approvalMode">>;
  /**
   * Records the changes of `plan` in `draft`, or throws. Must be deterministic: no I/O, clock or
   * randomness. Returns an `IncrementalTask` if the work grows with the size of the canvas.
   */
  computeChanges(
    draft: CanvasDraft,
    plan: Plan<Fields>,
    context: OperationContext,
  ): OperationOutcome | IncrementalTask<OperationOutcome>;
}

export interface Operation<
  Name extends string = string,
  Fields extends z.ZodRawShape = z.ZodRawShape,
> extends OperationDefinition<Name, Fields> {
  contract: OperationContract;
  /** Validates a complete plan of this operation, including the envelope. */
  schema: z.ZodType<Plan>;
}

const APPROVAL_MODE_BY_TIER = {
  low: "none",
  medium: "conditional",
  high: "required",
  critical: "required",
} as const;

/** Completes `definition` with its plan schema and the default values of its contract. */
export function defineOperation<const Name extends string, Fields extends z.ZodRawShape>(
  definition: OperationDefinition<Name, Fields>,
): Operation<Name, Fields> {
  const { name, description, fields, contract } = definition;
  const schema = z.strictObject({
    operation: z.literal(name),
    ...envelopeFields,
    ...commonPlanFields,
    ...fields,
  });
  return {
    ...definition,
    schema: schema.describe(description) as unknown as z.ZodType<Plan>,
    contract: {
      schemaVersion: 1,
      scopes: ["write"],
      approvalMode: APPROVAL_MODE_BY_TIER[contract.tier],
      idempotency: "operationId",
      verification: "read_back",
      ...contract,
    },
  };
}
