import type { Approval, Delegation, Role } from "@gesso/protocol";

/** An approval request as the log stores it. The nonce is derived, and never stored. */
export type StoredApprovalRequest = Omit<Approval, "nonce"> & {
  /** A change to one of these node ids invalidates the approval. `"all"` matches any change. */
  watched: string[] | "all";
  delegationId?: string;
};

export type PendingApproval = Pick<
  StoredApprovalRequest,
  "id" | "operationIds" | "expiresAt" | "actor" | "policyVersion" | "watched" | "delegationId"
> & {
  /** The sequence number of the first `approval_requested` event. A batch's events are adjacent. */
  seq: number;
  /** Why the approval is invalid. Set by the first event that invalidates it. */
  voided?: string;
};

/** A person's node that an agent of `person` changed without approval, at Unix time `at` in ms. */
export type RecentChange = { person: string; nodeId: string; at: number };

export type AssetUsage = { count: number; bytes: number };

/** Ownership, access and pending approvals. Most events leave this unchanged. */
export interface CanvasMetadata {
  id: string;
  tenant?: string;
  title: string;
  owner: string;
  createdAt: number;
  /** Distinguishes this canvas from a deleted one that had the same id. */
  epoch: string;
  /** The digest of the bulk import line that created the canvas, so that a rerun skips the line. */
  importDigest?: string;
  /** Set while the canvas is in the trash. `at` is Unix time in milliseconds. */
  trashed?: { at: number; person: string };
  members: { user: string; role: Exclude<Role, "owner"> }[];
  /** The share links whose tokens each former owner could read. */
  formerOwners?: { user: string; links: string[] }[];
  delegations: Delegation[];
  approvals: PendingApproval[];
  /** What is charged to the asset quota. Unset before the first `uploaded` event. */
  assetUsage?: AssetUsage;
  /** The last assets charged. Their files may not be stored yet, but must not be charged again. */
  recentAssetIds?: string[];
  /** The sliding window of the policy's bulk threshold. */
  recentChanges?: RecentChange[];
}
