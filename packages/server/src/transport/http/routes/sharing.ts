import { getAgentAccess } from "../../../services/sharing/agent-access.ts";
import {
  createDelegation,
  listActiveDelegations,
  revokeDelegation,
} from "../../../services/sharing/delegations.ts";
import { listMembers, removeMember, setMemberRole } from "../../../services/sharing/members.ts";
import { createShareLink, listShareLinks } from "../../../services/sharing/share-links.ts";
import type { RouteHandlers } from "./handler.ts";

export const sharingHandlers: RouteHandlers<"sharing"> = {
  listMembers: async ({ caller, params }, dependencies) => ({
    status: 200,
    data: await listMembers(dependencies, caller, params.id),
  }),
  setMemberRole: async ({ caller, params: { id, user }, body: { role } }, dependencies) => ({
    status: 200,
    data: await setMemberRole(dependencies, caller, id, { user, role }),
  }),
  removeMember: async ({ caller, params }, dependencies) => ({
    status: 200,
    data: await removeMember(dependencies, caller, params.id, params.user),
  }),
  createShareLink: async ({ caller, params, body }, dependencies) => ({
    status: 201,
    data: await createShareLink(dependencies, caller, params.id, body),
  }),
  listShareLinks: async ({ caller, params }, dependencies) => ({
    status: 200,
    data: await listShareLinks(dependencies, caller, params.id),
  }),
  createDelegation: async ({ caller, params, body }, dependencies) => ({
    status: 201,
    data: await createDelegation(dependencies, caller, params.id, body),
  }),
  listDelegations: async ({ caller, params }, dependencies) => ({
    status: 200,
    data: await listActiveDelegations(dependencies, caller, params.id),
  }),
  revokeDelegation: async ({ caller, params }, dependencies) => ({
    status: 200,
    data: await revokeDelegation(dependencies, caller, params.id, params.delegationId),
  }),
  getAgentAccess: async ({ caller, params }, dependencies) => ({
    status: 200,
    data: await getAgentAccess(dependencies, caller, params.id),
  }),
};
