import { randomUUID } from "node:crypto";
import { operationNameSchema } from "@gesso/ops";
import { type Delegation, GessoError, parseInput } from "@gesso/protocol";
import { z } from "zod";
import type { Caller } from "../../auth/caller.ts";
import { authorize } from "../../auth/permissions.ts";
import { signServerToken } from "../../auth/sign-token.ts";
import { getEventActor } from "../../events/event.ts";
import type { ServiceDependencies } from "../dependencies.ts";

const allowedOperationsSchema = z.object({ operations: z.array(operationNameSchema).optional() });

const RATE_WINDOW_MS = 3_600_000;
const DELEGATIONS_PER_HOUR_FACTOR = 10;

/** The number of delegations that each person created in the current window. */
const rateWindowsByRoom = new WeakMap<object, { endsAt: number; counts: Map<string, number> }>();

/** Logs a delegation, and signs its token. The token never grants more than the caller's does. */
export async function createDelegation(
  { rooms, secret, limits }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  request: { agent: string; operations?: string[]; ttlSeconds: number },
): Promise<Delegation & { token: string }> {
  const { agent, ttlSeconds } = request;
  const { operations } = parseInput(allowedOperationsSchema, request);
  const { person, tenant, name, readOnly, maxDerivedExpiresAt = Infinity } = caller;
  // The `exp` claim is in seconds: round the TTL up, but never past the caller's own expiry.
  const expiresAt =
    Math.floor(Math.min(Date.now() + ttlSeconds * 1000 + 999, maxDerivedExpiresAt) / 1000) * 1000;
  const requested: Delegation = {
    id: randomUUID(),
    person,
    agent,
    operations,
    expiresAt: new Date(expiresAt).toISOString(),
  };
  const delegation = await rooms.runInTransaction(caller, canvasId, "delegate", (commit, room) => {
    const active = commit.record.state.delegations.filter(
      (other) => other.person === person && Date.parse(other.expiresAt) > commit.now,
    );
    if (active.length >= limits.delegations)
      return reuseDelegation(active, requested, limits.delegations);
    consumeDelegationRate(room, person, limits.delegations * DELEGATIONS_PER_HOUR_FACTOR);
    commit.appendEvent({ kind: "delegated", person, detail: requested });
    return requested;
  });
  const token = await signServerToken({
    secret,
    user: person,
    agent,
    name,
    tenant,
    canvas: canvasId,
    scope: readOnly ? "read" : undefined,
    expiresAt: Date.parse(delegation.expiresAt),
    delegationId: delegation.id,
  });
  return { ...delegation, token };
}

/** Bounds log growth, since a revoked or expired delegation no longer counts as active. */
function consumeDelegationRate(room: object, person: string, maxCount: number): void {
  let window = rateWindowsByRoom.get(room);
  if (!window || window.endsAt <= Date.now()) {
    window = { endsAt: Date.now() + RATE_WINDOW_MS, counts: new Map() };
    rateWindowsByRoom.set(room, window);
  }
  const count = window.counts.get(person) ?? 0;
  if (count >= maxCount) {
    throw new GessoError(
      "rate_limited",
      `Limit of ${maxCount} new delegations per hour (${DELEGATIONS_PER_HOUR_FACTOR} × limits.delegations) reached. Reuse a delegation's token, or retry later.`,
    );
  }
  window.counts.set(person, count + 1);
}

/** Returns the equivalent delegation that expires last, with no later expiry than requested. */
function reuseDelegation(active: Delegation[], requested: Delegation, limit: number): Delegation {
  const formatGrant = ({ agent, operations }: Delegation): string =>
    JSON.stringify([agent, operations?.toSorted()]);
  const [equivalent] = active
    .filter((delegation) => formatGrant(delegation) === formatGrant(requested))
    .sort((left, right) => Date.parse(right.expiresAt) - Date.parse(left.expiresAt));
  if (!equivalent) {
    throw new GessoError(
      "rate_limited",
      `limits.delegations (${limit} per person and canvas) is reached. Revoke a delegation, or retry after one expires.`,
    );
  }
  const expiresAt = Math.min(Date.parse(equivalent.expiresAt), Date.parse(requested.expiresAt));
  return { ...equivalent, expiresAt: new Date(expiresAt).toISOString() };
}

export async function listActiveDelegations(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
): Promise<{ delegations: Delegation[] }> {
  const { delegations } = (await rooms.getAuthorizedRecord(caller, canvasId, "read")).state;
  return { delegations: delegations.filter(({ expiresAt }) => Date.parse(expiresAt) > Date.now()) };
}

/** Only the person who created a delegation, or the canvas's owner, can revoke it. */
export function revokeDelegation(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  delegationId: string,
): Promise<{ id: string }> {
  return rooms.runInTransaction(caller, canvasId, "delegate", (commit) => {
    const { state } = commit.record;
    const delegator =
      state.delegations.find(({ id }) => id === delegationId)?.person ??
      // An expired delegation can still have a pending approval, which revoking must cancel.
      state.approvals.find((approval) => approval.delegationId === delegationId)?.actor.person;
    if (delegator === undefined)
      throw new GessoError(
        "not_found",
        `Delegation "${delegationId.slice(0, 80)}" was not found on this canvas.`,
      );
    if (delegator !== caller.person) authorize(caller, state, "share");
    commit.appendEvent({ kind: "revoked", ...getEventActor(caller), detail: { delegationId } });
    return { id: delegationId };
  });
}
