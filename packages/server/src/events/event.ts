import type { Actor, Change, PlanEffect, SkippedChange, SkippedRoots } from "@gesso/canvas-doc";
import type {
  Delegation,
  ErrorBody,
  OperationState,
  Plan,
  PolicyDecision,
  Role,
} from "@gesso/protocol";
import type { AssetUsage, CanvasMetadata, StoredApprovalRequest } from "./canvas-metadata.ts";

/** Common to all operation events. `state` is the operation's state after the event. */
type OperationDetail = { digest: string; state?: OperationState; traceId?: string };

export type RevisionFields = { canvasRevision: string; canvasUpdatedAt: string };

/** The `detail` of each event kind. Its keys are stored and hashed, so they cannot be renamed. */
export interface EventDetails {
  created: { id: string; tenant?: string; title: string; owner: string; importDigest?: string };
  /** Replaces all events up to its `seq`. `operations` is the digest of their operation rows. */
  checkpoint: { canvas: CanvasMetadata; operations: string };
  /** Records that history before revision `before` was deleted. `checkpoint` is an event hash. */
  compacted: { before: string; checkpoint: string };
  trashed: Record<string, never>;
  undeleted: Record<string, never>;
  renamed: { title: string };
  /** `links` names the share links whose tokens the previous owner could read. */
  transferred: { owner: string; links?: string[] };
  member: { user: string; role: Exclude<Role, "owner"> | null };
  /** `storedBytes` includes the default thumbnail. `usage` is the total after the event. */
  uploaded: { assets: { assetId: string; storedBytes: number }[]; usage: AssetUsage };
  delegated: Delegation;
  revoked: { delegationId: string };
  /** Yjs updates that one user sent over WebSocket. */
  edit: Record<string, never>;
  plan: OperationDetail & {
    plan: Plan;
    decision?: PolicyDecision;
    approvalId?: string;
    /** The people's nodes that an agent's plan changed without approval. */
    countedNodeIds?: string[];
    result: PlanEffect & { notReverted?: SkippedChange[]; skippedRoots?: SkippedRoots };
    changes: Change[];
    verification: "read_back" | "receipt";
    /** The canvas's revision at the time. Set only if the event has no update to create one. */
    revision?: RevisionFields;
  };
  plan_refused: OperationDetail & { plan: Plan; decision?: PolicyDecision; error: ErrorBody };
  plan_shadowed: OperationDetail & { plan: Plan; decision: PolicyDecision };
  /** One event for each plan of a batch. Only the first has `terms`. */
  approval_requested: OperationDetail & {
    plan: Plan;
    decision: PolicyDecision;
    approvalId: string;
    terms?: StoredApprovalRequest;
  };
  approval_decided: OperationDetail & {
    approvalId: string;
    approvalDigest: string;
    decision: "approve" | "reject";
    role: Role;
    reason?: string;
  };
  approval_closed: OperationDetail & { approvalId: string; reason: string };
}

type EventKind = keyof EventDetails;
type EventBody = { [Kind in EventKind]: { kind: Kind; detail: EventDetails[Kind] } }[EventKind];

/** An event before `chainEvent` assigns its sequence number, timestamp and hash. */
export type NewEvent = EventBody &
  Actor & { operationId?: string; nodeIds?: string[]; update?: Uint8Array };

export type LogEvent = NewEvent & {
  seq: number;
  /** Unix time in milliseconds. It never decreases within a log. */
  at: number;
  nodeIds: string[];
  /** True if the event has an update, even if the query did not load `update`. */
  changesContent: boolean;
  previousHash: string;
  hash: string;
};

export type TypedEvent<Kind extends EventKind> = LogEvent & { kind: Kind };
export type InitialEvent = TypedEvent<"created" | "checkpoint">;
export type LogHead = Pick<LogEvent, "seq" | "at" | "hash">;

export function getEventActor({ person, agent }: Actor): Actor {
  return agent === undefined ? { person } : { person, agent };
}
