import { z } from "zod";
import {
  agentAccessSchema,
  delegationListSchema,
  delegationWithTokenSchema,
  memberListSchema,
  ROLES,
  SHARE_LINK_ROLES,
  shareLinkListSchema,
  shareLinkSchema,
} from "../api/access.ts";
import { deletedResourceSchema } from "../api/fields.ts";
import { principalNameSchema } from "../tokens/claims.ts";
import { defineContracts } from "./contract.ts";
import { deferredOperationNameSchema } from "./inputs.ts";

export const SHARING_CONTRACTS = defineContracts("sharing", [
  {
    operationId: "listMembers",
    method: "get",
    path: "/api/canvas/:id/members",
    summary: "List the members and their roles",
    responses: { 200: memberListSchema },
  },
  {
    operationId: "setMemberRole",
    method: "put",
    path: "/api/canvas/:id/members/:user",
    summary: "Add a member or change a role. The role `owner` transfers ownership",
    body: z.strictObject({ role: z.enum(ROLES) }),
    responses: { 200: memberListSchema },
  },
  {
    operationId: "removeMember",
    method: "delete",
    path: "/api/canvas/:id/members/:user",
    summary: "Remove a member, and close their open WebSockets",
    responses: { 200: memberListSchema },
  },
  {
    operationId: "createShareLink",
    method: "post",
    path: "/api/canvas/:id/links",
    summary: "Create a share link. To revoke it, remove its member",
    body: z.strictObject({
      role: z.enum(SHARE_LINK_ROLES),
      name: principalNameSchema.max(60).optional().describe("The display name of its users."),
    }),
    responses: { 201: shareLinkSchema },
  },
  {
    operationId: "listShareLinks",
    method: "get",
    path: "/api/canvas/:id/links",
    summary: "List the share links, each with a new token",
    responses: { 200: shareLinkListSchema },
  },
  {
    operationId: "createDelegation",
    method: "post",
    path: "/api/canvas/:id/delegations",
    summary: "Create a short-lived, revocable token for an agent on this canvas",
    body: z.strictObject({
      agent: principalNameSchema,
      operations: z
        .array(deferredOperationNameSchema)
        .optional()
        .describe("Restricts the operations that the agent may propose."),
      ttlSeconds: z.int().min(1).max(86_400).default(900),
    }),
    responses: { 201: delegationWithTokenSchema },
  },
  {
    operationId: "listDelegations",
    method: "get",
    path: "/api/canvas/:id/delegations",
    summary: "List the active delegations",
    responses: { 200: delegationListSchema },
  },
  {
    operationId: "revokeDelegation",
    method: "delete",
    path: "/api/canvas/:id/delegations/:delegationId",
    summary: "Revoke a delegation's token, close its WebSockets and cancel its pending approvals",
    responses: { 200: deletedResourceSchema },
  },
  {
    operationId: "getAgentAccess",
    method: "get",
    path: "/api/canvas/:id/agent-access",
    summary: "Get this token's permissions as an agent",
    responses: { 200: agentAccessSchema },
  },
]);
