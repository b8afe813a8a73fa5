import { withErrorPath } from "@gesso/canvas-doc";
import {
  createFieldError,
  hasShareLinkPrefix,
  type MemberList,
  parseInput,
  personNameSchema,
  type Role,
} from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { isLegacyLinkUser } from "../../auth/link-tokens.ts";
import { getRole } from "../../auth/permissions.ts";
import type { CanvasMetadata } from "../../events/canvas-metadata.ts";
import { getEventActor } from "../../events/event.ts";
import type { Commit } from "../../rooms/commit.ts";
import type { ServiceDependencies } from "../dependencies.ts";

export async function listMembers(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
): Promise<MemberList> {
  return toMemberList((await rooms.getAuthorizedRecord(caller, canvasId, "read")).state);
}

/** Adds a member or changes a role. The role `owner` transfers ownership. */
export function setMemberRole(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { user, role }: { user: string; role: Role },
): Promise<MemberList> {
  const action = role === "owner" ? "transferOrDelete" : "share";
  return rooms.runInTransaction(caller, canvasId, action, async (commit) => {
    const { state } = commit.record;
    const actor = getEventActor(caller);
    if (getRole(state, user) === role) return toMemberList(state);
    // The owner can change the role of an existing link, but only `createShareLink` adds one.
    if (role === "owner" || !getRole(state, user))
      withErrorPath(["user"], () => parseInput(personNameSchema, user));
    // Version 0.1.0 kept the delegations of an owner that a service token replaced.
    if (!getRole(state, user)) revokeDelegations(commit, caller, user);
    if (role === "owner") {
      const links = state.members.map((member) => member.user).filter(hasShareLinkPrefix);
      const detail = { owner: user, ...(links.length > 0 && { links }) };
      commit.appendEvent({ kind: "transferred", ...actor, detail });
      // The previous owner becomes an editor, unless a service token made the transfer.
      if (caller.service) {
        revokeDelegations(commit, caller, state.owner);
        await revokeFormerOwnerLinks(commit, caller, state.owner);
      } else {
        const detail = { user: state.owner, role: "editor" as const };
        commit.appendEvent({ kind: "member", ...actor, detail });
      }
    } else {
      assertNotOwner(state, user);
      commit.appendEvent({ kind: "member", ...actor, detail: { user, role } });
      if (role === "viewer") await revokeFormerOwnerLinks(commit, caller, user);
    }
    return toMemberList(commit.record.state);
  });
}

export function removeMember(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  user: string,
): Promise<MemberList> {
  return rooms.runInTransaction(caller, canvasId, "share", async (commit) => {
    assertNotOwner(commit.record.state, user);
    if (getRole(commit.record.state, user)) {
      const detail = { user, role: null };
      commit.appendEvent({ kind: "member", ...getEventActor(caller), detail });
    }
    await revokeFormerOwnerLinks(commit, caller, user);
    return toMemberList(commit.record.state);
  });
}

function revokeDelegations(commit: Commit, caller: Caller, user: string): void {
  for (const { id, person } of commit.record.state.delegations) {
    if (person === user)
      commit.appendEvent({
        kind: "revoked",
        ...getEventActor(caller),
        detail: { delegationId: id },
      });
  }
}

/** Revokes the links that `user` could read as owner, if they grant more than `user` now has. */
async function revokeFormerOwnerLinks(commit: Commit, caller: Caller, user: string): Promise<void> {
  const { state } = commit.record;
  const links =
    state.formerOwners?.find((formerOwner) => formerOwner.user === user)?.links ??
    (await findLegacyLinks(commit, user));
  for (const link of links) {
    const linkRole = getRole(state, link);
    if (!linkRole || linkRole === getRole(state, user)) continue;
    const detail = { user: link, role: null };
    commit.appendEvent({ kind: "member", ...getEventActor(caller), detail });
  }
}

/** Returns the links that `user` set up under version 0.1.0, which recorded no `formerOwners`. */
async function findLegacyLinks({ log, storedRecord }: Commit, user: string): Promise<Set<string>> {
  const { key, state, head } = storedRecord;
  const links = new Set<string>();
  if (!state.members.some((member) => isLegacyLinkUser(member.user))) return links;
  for (let after: number | undefined = 0; after !== undefined;) {
    const events = await log.listEvents(key, { after, until: head.seq, actor: user, limit: 1000 });
    for (const event of events) {
      if (event.kind === "member" && isLegacyLinkUser(event.detail.user))
        links.add(event.detail.user);
    }
    after = events.at(-1)?.seq;
  }
  return links;
}

function toMemberList({ owner, members }: CanvasMetadata): MemberList {
  return { members: [{ user: owner, role: "owner" }, ...members] };
}

function assertNotOwner(metadata: CanvasMetadata, user: string): void {
  if (user === metadata.owner)
    throw createFieldError(["user"], `"${user}" is the owner. Transfer ownership first`);
}
