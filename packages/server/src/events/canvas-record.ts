import type { CanvasMetadata, PendingApproval } from "./canvas-metadata.ts";
import type { InitialEvent, LogEvent, LogHead } from "./event.ts";
import { addRecentChanges } from "./recent-changes.ts";

const MAX_RECENT_ASSET_IDS = 64;

/** The result of reducing a canvas's log, excluding content. It is stored to avoid a replay. */
export interface CanvasRecord {
  key: string;
  state: CanvasMetadata;
  head: LogHead;
  /** The position of the last event that changed the content. */
  revision: LogHead;
}

/** Returns the storage key. `id` is unique within `tenant` and has no slash, so keys are unique. */
export function formatCanvasKey(tenant: string | undefined, id: string): string {
  return tenant === undefined ? id : `${tenant}/${id}`;
}

/** Returns the pending approval that includes `operationId`, if there is one. */
export function findPendingApproval(
  { state }: CanvasRecord,
  operationId: string,
): PendingApproval | undefined {
  return state.approvals.find(({ operationIds }) => operationIds.includes(operationId));
}

export function createInitialRecord({ kind, detail, seq, at, hash }: InitialEvent): CanvasRecord {
  const head = { seq, at, hash };
  const epoch = hash.slice(0, 16);
  const state =
    kind === "checkpoint"
      ? detail.canvas
      : { ...detail, createdAt: at, epoch, members: [], delegations: [], approvals: [] };
  return { key: formatCanvasKey(state.tenant, state.id), state, head, revision: head };
}

/**
 * The reducer of canvas records. The result shares `state` with `record` unless `event` changed it.
 * `verifyLog` compares its output with stored records, so even the reason strings must not change.
 */
export function applyEventToRecord(record: CanvasRecord, event: LogEvent): CanvasRecord {
  const head = { seq: event.seq, at: event.at, hash: event.hash };
  const revision = event.changesContent ? head : record.revision;
  const countedNodeIds = event.kind === "plan" && event.detail.countedNodeIds;
  const state = countedNodeIds
    ? addRecentChanges(record.state, event, countedNodeIds)
    : record.state;
  return { key: record.key, state: applyEventToMetadata(state, event), head, revision };
}

function applyEventToMetadata(state: CanvasMetadata, event: LogEvent): CanvasMetadata {
  const getMembersExcept = (user: string) => state.members.filter((member) => member.user !== user);
  switch (event.kind) {
    case "trashed":
      return { ...state, trashed: { at: event.at, person: event.person } };
    case "undeleted": {
      const { trashed: _trashed, ...liveState } = state;
      return liveState;
    }
    case "renamed":
      return { ...state, title: event.detail.title };
    case "transferred": {
      const { owner, links } = event.detail;
      const transferred = { ...state, owner, members: getMembersExcept(owner) };
      if (!links) return transferred;
      const others = state.formerOwners?.filter(({ user }) => user !== state.owner) ?? [];
      return { ...transferred, formerOwners: [...others, { user: state.owner, links }] };
    }
    case "member": {
      const { user, role } = event.detail;
      if (role) return { ...state, members: [...getMembersExcept(user), { user, role }] };
      // Drop the user's delegations, so that adding the user again does not reactivate them.
      const delegations = state.delegations.filter(({ person }) => person !== user);
      return { ...state, members: getMembersExcept(user), delegations };
    }
    case "uploaded": {
      const { assets, usage } = event.detail;
      const assetIds = [...(state.recentAssetIds ?? []), ...assets.map(({ assetId }) => assetId)];
      return { ...state, assetUsage: usage, recentAssetIds: assetIds.slice(-MAX_RECENT_ASSET_IDS) };
    }
    case "delegated": {
      const unexpired = state.delegations.filter(
        ({ expiresAt }) => Date.parse(expiresAt) > event.at,
      );
      return { ...state, delegations: [...unexpired, event.detail] };
    }
    case "revoked": {
      const { delegationId } = event.detail;
      const delegations = state.delegations.filter(({ id }) => id !== delegationId);
      return invalidateApprovals(
        { ...state, delegations },
        "its delegation was revoked",
        (approval) => approval.delegationId === delegationId,
      );
    }
    case "approval_requested": {
      if (!event.detail.terms) return state;
      const { id, operationIds, expiresAt, actor, policyVersion, watched, delegationId } =
        event.detail.terms;
      const approval = { id, operationIds, expiresAt, actor, policyVersion, watched, delegationId };
      return { ...state, approvals: [...state.approvals, { ...approval, seq: event.seq }] };
    }
    case "approval_decided":
    case "approval_closed":
      return {
        ...state,
        approvals: state.approvals.filter(({ id }) => id !== event.detail.approvalId),
      };
    default: {
      if (!event.changesContent || !state.approvals.length) return state;
      const changedNodeIds = new Set(event.nodeIds);
      return invalidateApprovals(
        state,
        "a target changed while it waited",
        ({ watched }) => watched === "all" || watched.some((id) => changedNodeIds.has(id)),
      );
    }
  }
}

function invalidateApprovals(
  state: CanvasMetadata,
  reason: string,
  isAffected: (approval: PendingApproval) => boolean,
): CanvasMetadata {
  if (!state.approvals.some(isAffected)) return state;
  return {
    ...state,
    approvals: state.approvals.map((approval) =>
      isAffected(approval) ? { voided: reason, ...approval } : approval,
    ),
  };
}
