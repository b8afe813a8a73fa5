import type {
  GessoError,
  PresenceIdentity,
  Role,
  ServerNotice,
  TokenSubject,
} from "@gesso/protocol";

export type Revision = { canvasRevision: string; canvasUpdatedAt: string };

/** The payload of the server's `access` notice: identity, role, epoch and limits. */
export type SessionAccess = Omit<ServerNotice & { type: "access" }, "type">;

/** Session state, from the server or, until the server responds, from the local copy. */
export interface SessionState {
  access?: SessionAccess;
  subject?: TokenSubject;
  isReady: boolean;
  isStoredLocally: boolean;
}

export type ConnectionState =
  "connecting" | "offline" | "saving" | "saved" | "read-only" | "refused" | "closed";

export interface CanvasStatus {
  /** `saved` means that the server has persisted every update in this replica. */
  state: ConnectionState;
  /** The error that caused the state `offline` or `refused`. */
  reason?: GessoError;
  /** True once content has loaded from the server or the local copy. */
  ready: boolean;
  /** True if the server has not yet acknowledged some edits. */
  unsaved: boolean;
  /** True if edits are also persisted in IndexedDB, and survive a reload. */
  storedLocally: boolean;
  /** True if edits are currently accepted. Going offline does not change it. */
  canWrite: boolean;
  role?: Role;
  identity?: PresenceIdentity;
  title?: string;
}

export function isSameStatus(a: CanvasStatus, b: CanvasStatus): boolean {
  const serializeStatus = (status: CanvasStatus): string =>
    JSON.stringify({ ...status, reason: status.reason?.message });
  return serializeStatus(a) === serializeStatus(b);
}
