import { GessoError, isCanvasId, type Role } from "@gesso/protocol";
import { createCanvasNotFoundError } from "../common/errors.ts";
import type { CanvasMetadata } from "../events/canvas-metadata.ts";
import { formatCanvasKey } from "../events/canvas-record.ts";
import { type Caller, createUnauthenticatedError } from "./caller.ts";

type PermissionRule = {
  /** Completes the sentence "A viewer may not ... this canvas". */
  description: string;
  /** The minimum role. */
  role: Role;
  isWrite?: true;
  allowsAgent?: true;
  allowsService?: true;
};

/** Every action on a canvas. Agents and service tokens are denied unless the rule allows them. */
const PERMISSION_RULES = {
  read: { description: "read", role: "viewer", allowsAgent: true, allowsService: true },
  /** Earlier revisions, the log, operations, approvals, and all that was deleted or overwritten. */
  readHistory: {
    description: "read the history of",
    role: "editor",
    allowsAgent: true,
    allowsService: true,
  },
  controlView: { description: "send view operations to", role: "viewer", allowsAgent: true },
  delegate: { description: "delegate access to", role: "viewer" },
  propose: { description: "propose changes to", role: "editor", isWrite: true, allowsAgent: true },
  upload: { description: "upload to", role: "editor", isWrite: true, allowsAgent: true },
  edit: { description: "edit", role: "editor", isWrite: true },
  approve: { description: "approve changes to", role: "editor", isWrite: true },
  share: { description: "share", role: "owner", isWrite: true },
  transferOrDelete: {
    description: "transfer or delete",
    role: "owner",
    isWrite: true,
    allowsService: true,
  },
} satisfies Record<string, PermissionRule>;

export type CanvasAction = keyof typeof PERMISSION_RULES;

const ROLE_RANKS: Record<Role, number> = { viewer: 0, editor: 1, owner: 2 };

export function isWriteAction(action: CanvasAction): boolean {
  return "isWrite" in PERMISSION_RULES[action];
}

export function getRole(metadata: CanvasMetadata, person: string): Role | undefined {
  return person === metadata.owner
    ? "owner"
    : metadata.members.find(({ user }) => user === person)?.role;
}

/** Returns the store key of canvas `id` in the caller's tenant. Throws if the token excludes it. */
export function resolveCanvasKey(caller: Caller, id: string): string {
  if (!isCanvasId(id)) throw createCanvasNotFoundError(id);
  if (caller.canvas !== undefined && caller.canvas !== id) {
    throw new GessoError(
      "forbidden",
      `This token is restricted to canvas "${caller.canvas}", and cannot access canvas "${id}".`,
    );
  }
  return formatCanvasKey(caller.tenant, id);
}

/** Returns undefined if `action` is allowed, or else a function that creates the error lazily. */
function findAuthorizationFailure(
  caller: Caller,
  metadata: CanvasMetadata,
  action: CanvasAction,
): (() => GessoError) | undefined {
  const rule: PermissionRule = PERMISSION_RULES[action];
  const deferForbiddenError = (callerKind: string) => () =>
    new GessoError("forbidden", `${callerKind} may not ${rule.description} this canvas.`);
  if (caller.delegationId && !metadata.delegations.some(({ id }) => id === caller.delegationId)) {
    return () =>
      createUnauthenticatedError(
        "The token's delegation has been revoked. Create a new delegation.",
      );
  }
  const role = caller.service ? "owner" : getRole(metadata, caller.person);
  if (!role || metadata.trashed) return () => createCanvasNotFoundError(metadata.id);
  if (caller.service && !rule.allowsService) return deferForbiddenError("A service token");
  if (caller.agent !== undefined && !rule.allowsAgent) return deferForbiddenError("An agent");
  if (caller.readOnly && rule.isWrite) return deferForbiddenError("A read-only token");
  return ROLE_RANKS[role] < ROLE_RANKS[rule.role]
    ? deferForbiddenError(role === "editor" ? "An editor" : "A viewer")
    : undefined;
}

export function isAuthorized(
  caller: Caller,
  metadata: CanvasMetadata,
  action: CanvasAction,
): boolean {
  return !findAuthorizationFailure(caller, metadata, action);
}

export function authorize(caller: Caller, metadata: CanvasMetadata, action: CanvasAction): void {
  const createError = findAuthorizationFailure(caller, metadata, action);
  if (createError) throw createError();
}
