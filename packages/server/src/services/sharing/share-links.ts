import { randomBytes } from "node:crypto";
import { formatShareLinkUser, parseShareLinkName, type ShareLink } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { LINK_TOKEN_TTL_MS } from "../../auth/link-tokens.ts";
import { signServerToken } from "../../auth/sign-token.ts";
import type { CanvasMetadata } from "../../events/canvas-metadata.ts";
import { getEventActor } from "../../events/event.ts";
import type { ServiceDependencies } from "../dependencies.ts";

/** Adds a member with a random name, and returns a token that authenticates as that member. */
export async function createShareLink(
  { rooms, secret }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { role, name = "" }: { role: ShareLink["role"]; name?: string },
): Promise<ShareLink> {
  const member = { user: formatShareLinkUser(randomBytes(16).toString("hex"), name), role };
  const metadata = await rooms.runInTransaction(caller, canvasId, "share", (commit) => {
    commit.appendEvent({ kind: "member", ...getEventActor(caller), detail: member });
    return commit.record.state;
  });
  return signShareLink(member, metadata, secret);
}

/** Tokens are not stored, so each link is returned with a newly signed token. */
export async function listShareLinks(
  { rooms, secret }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
): Promise<{ links: ShareLink[] }> {
  const { state } = await rooms.getAuthorizedRecord(caller, canvasId, "share");
  const linkMembers = state.members.filter(({ user }) => parseShareLinkName(user) !== undefined);
  return {
    links: await Promise.all(linkMembers.map((member) => signShareLink(member, state, secret))),
  };
}

async function signShareLink(
  { user, role }: CanvasMetadata["members"][number],
  { id: canvasId, tenant }: CanvasMetadata,
  secret: string,
): Promise<ShareLink> {
  const name = parseShareLinkName(user) ?? "";
  const expiresAt = Date.now() + LINK_TOKEN_TTL_MS;
  const token = await signServerToken({ secret, user, tenant, canvas: canvasId, expiresAt });
  return { user, role, name, token, expiresAt: new Date(expiresAt).toISOString() };
}
