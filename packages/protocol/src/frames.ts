import type { Actor } from "@gesso/canvas-doc";
import type { Role } from "./api/access.ts";
import type { OperationState } from "./api/results.ts";

/** The first varuint of a frame. `notice` is a Gesso extension of the y-websocket protocol. */
export const FRAME_TYPES = { sync: 0, awareness: 1, queryAwareness: 3, notice: 100 } as const;

/** The query parameter that opts a client in to notices: `?notices=1`. */
export const NOTICES_PARAM = "notices";
/**
 * `?format=3` declares that a client deletes the entries which it has seen below a value that it
 * replaces. The server does that for any other client.
 */
export const FORMAT_PARAM = "format";
export const DOCUMENT_FORMAT = 3;
/** Carries the `epoch` of an `access` notice. On a mismatch the server closes with 4404. */
export const EPOCH_PARAM = "epoch";

/** WebSocket close codes. y-websocket reconnects after every code outside 4400-4499. */
export const CLOSE_CODES = {
  malformed: 4400,
  unauthenticated: 4401,
  forbidden: 4403,
  notFound: 4404,
  tooLarge: 4413,
  internalError: 4500,
  unavailable: 4503,
  tooSlow: 4508,
  rateLimited: 4529,
} as const;

/** The `identity` field that the server sets in every awareness state. */
export type PresenceIdentity = Actor & { name?: string };

export type RevisionAuthor = { actor: Actor; operationId?: string; nodeIds: string[] };

export type ServerNotice =
  /** The first frame on a socket. It is sent again whenever a field changes. */
  | {
      type: "access";
      identity: PresenceIdentity;
      role: Role;
      canWrite: boolean;
      /** Set if the scopes of the token make it read-only. */
      readOnlyReason?: string;
      title: string;
      epoch: string;
      /** Exceeding one of these closes the socket with a non-retryable code. */
      limits: { nodes: number; updateBytes: number; syncBytes: number };
      /** Set if the server's policy disables view operations. */
      viewOperationsOff?: true;
      /** Set if an approval is pending. A change sends an `approval` notice instead of this one. */
      hasPendingApprovals?: true;
    }
  /** Replaces the sync frame of a live update. Also sent without an update before sync step 2. */
  | { type: "revision"; canvasRevision: string; canvasUpdatedAt: string; authors: RevisionAuthor[] }
  /** The socket's step 2, and all updates before the `flush` with this `id`, are persisted. */
  | { type: "saved"; id: number }
  /** An operation entered or left the pending-approval state. */
  | { type: "approval"; operationId: string; state: OperationState };

export type ClientNotice = { type: "flush"; id: number };
