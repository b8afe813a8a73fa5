import type { Role, ShareLink } from "@gesso/protocol";
import type { CanvasApi } from "./api.ts";
import type { CallOptions } from "./transport.ts";

export type DelegationRequest = { agent: string; operations?: string[]; ttlSeconds?: number };

export function createAccessCalls(api: CanvasApi) {
  return {
    /** Lists the members and their roles, starting with the owner. */
    members: async (call?: CallOptions) =>
      (await api.fetchData("GET", "/members", { ...call })).members,
    /**
     * Adds a member or changes a role, and returns the members.
     * @param user The `sub` claim of the member's tokens.
     * @param role The new role. `owner` transfers ownership.
     */
    share: (user: string, role: Role, call?: CallOptions) =>
      api
        .fetchData("PUT", "/members/:user", {
          ...call,
          params: { user },
          json: { role },
          // After a transfer the caller is no longer the owner, so a retry would be forbidden.
          idempotent: role !== "owner",
        })
        .then(({ members }) => members),
    /**
     * Removes a member, and returns the remaining members.
     * @param user A member, or a share link's `user`.
     */
    unshare: (user: string, call?: CallOptions) =>
      api
        .fetchData("DELETE", "/members/:user", { ...call, params: { user }, idempotent: true })
        .then(({ members }) => members),
    /**
     * Creates a share link. `unshare(link.user)` revokes it.
     * @param json The role and display name of anyone who uses the link's token.
     */
    createLink: (json: { role: ShareLink["role"]; name?: string }, call?: CallOptions) =>
      api.fetchData("POST", "/links", { ...call, json }),
    /** Lists the share links, each with a new token. */
    links: async (call?: CallOptions) => (await api.fetchData("GET", "/links", { ...call })).links,
    /**
     * Creates a short-lived, revocable token for an agent.
     * @param json The agent's name, the operations that it may propose, and the token's TTL.
     */
    delegate: (json: DelegationRequest, call?: CallOptions) =>
      api.fetchData("POST", "/delegations", { ...call, json }),
    /** Lists the active delegations. */
    delegations: async (call?: CallOptions) =>
      (await api.fetchData("GET", "/delegations", { ...call })).delegations,
    /**
     * Revokes a delegation.
     * @param delegationId The `id` that `delegate` returned.
     */
    revoke: (delegationId: string, call?: CallOptions) =>
      api.fetchData("DELETE", "/delegations/:delegationId", { ...call, params: { delegationId } }),
    /** Returns this token's permissions as an agent. */
    agentAccess: (call?: CallOptions) => api.fetchData("GET", "/agent-access", { ...call }),
  };
}
