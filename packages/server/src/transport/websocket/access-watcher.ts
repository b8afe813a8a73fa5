import { isEqualJson } from "@gesso/canvas-doc";
import type { Policy } from "@gesso/ops";
import { GessoError, type PresenceIdentity, type ServerNotice } from "@gesso/protocol";
import { type Caller, createUnauthenticatedError } from "../../auth/caller.ts";
import { authorize, getRole, isAuthorized } from "../../auth/permissions.ts";
import type { Limits } from "../../common/limits.ts";
import type { Room } from "../../rooms/room.ts";

const MAX_TIMEOUT_MS = 2 ** 31 - 1;

type AccessNotice = ServerNotice & { type: "access" };

export interface AccessDependencies {
  limits: Limits;
  policy: Policy;
}

interface AccessCallbacks {
  /** Called after the first check, and whenever a field of `access` changes. */
  onChange(access: AccessNotice): void;
  /** Called when a read-only caller gains write access. */
  onWriteGranted(): void;
  onRevoked(reason: GessoError): void;
}

/** Tracks a connected caller's permissions on a canvas, and the expiry of their token. */
export class AccessWatcher {
  readonly identity: PresenceIdentity;
  /** False for a viewer, who receives only the present content. */
  canReadHistory = false;
  #access: AccessNotice | undefined;
  #expiryTimer: NodeJS.Timeout | undefined;
  readonly #room: Room;
  readonly #caller: Caller;
  readonly #dependencies: AccessDependencies;
  readonly #callbacks: AccessCallbacks;

  constructor(
    room: Room,
    caller: Caller,
    dependencies: AccessDependencies,
    callbacks: AccessCallbacks,
  ) {
    this.#room = room;
    this.#caller = caller;
    this.#dependencies = dependencies;
    this.#callbacks = callbacks;
    this.identity = { person: caller.person, agent: caller.agent, name: caller.name };
    this.#scheduleExpiry();
  }

  get canWrite(): boolean {
    return this.#access?.canWrite ?? false;
  }

  /** Must be called on connect, and after each change to the canvas's metadata. */
  checkAccess(): void {
    try {
      authorize(this.#caller, this.#room.record.state, "read");
    } catch (error) {
      // The caller already knows that the canvas exists, so `not_found` would conceal nothing.
      const revokedError = new GessoError("forbidden", "Access to this canvas was revoked.");
      const clientError = error as GessoError;
      this.#callbacks.onRevoked(clientError.code === "not_found" ? revokedError : clientError);
      return;
    }
    this.canReadHistory = isAuthorized(this.#caller, this.#room.record.state, "readHistory");
    const previousAccess = this.#access;
    const access = this.#createAccessNotice();
    this.#access = access;
    if (!isEqualJson(access, previousAccess)) this.#callbacks.onChange(access);
    if (access.canWrite && previousAccess?.canWrite === false) this.#callbacks.onWriteGranted();
  }

  close(): void {
    clearTimeout(this.#expiryTimer);
  }

  /** A lifetime above the maximum of `setTimeout` takes several timers. */
  #scheduleExpiry(): void {
    const lifetimeMs = (this.#caller.expiresAt ?? Infinity) - Date.now();
    const onTimeout = (): void =>
      lifetimeMs > MAX_TIMEOUT_MS
        ? this.#scheduleExpiry()
        : this.#callbacks.onRevoked(createUnauthenticatedError("The token has expired."));
    this.#expiryTimer = setTimeout(
      onTimeout,
      Math.max(0, Math.min(lifetimeMs, MAX_TIMEOUT_MS)),
    ).unref();
  }

  #createAccessNotice(): AccessNotice {
    const { state } = this.#room.record;
    const { limits, policy } = this.#dependencies;
    const { nodes, updateBytes, syncBytes } = limits;
    return {
      type: "access",
      identity: this.identity,
      role: getRole(state, this.#caller.person) ?? "viewer",
      canWrite: isAuthorized(this.#caller, state, "edit"),
      readOnlyReason: this.#caller.readOnlyReason,
      title: state.title,
      epoch: state.epoch,
      limits: { nodes, updateBytes, syncBytes },
      viewOperationsOff: !policy.canvasAgentViewOperationEnabled || undefined,
    };
  }
}
