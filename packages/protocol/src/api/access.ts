import { z } from "zod";
import { WRITEBACK_MODES } from "../plans/policy.ts";
import { stringListSchema, timestampSchema } from "./fields.ts";

export const ROLES = ["viewer", "editor", "owner"] as const;
export type Role = (typeof ROLES)[number];

export const memberListSchema = z.object({
  members: z.array(z.object({ user: z.string(), role: z.enum(ROLES) })),
});
export type MemberList = z.output<typeof memberListSchema>;

export const SHARE_LINK_ROLES = ["viewer", "editor"] as const;

export const shareLinkSchema = z.object({
  user: z.string().describe("The member that the token authenticates as. Remove it to revoke."),
  role: z.enum(SHARE_LINK_ROLES),
  name: z.string().describe("The display name of the link's users. It can be empty."),
  token: z.string().describe("Valid only for this canvas."),
  expiresAt: timestampSchema,
});
export type ShareLink = z.output<typeof shareLinkSchema>;

export const shareLinkListSchema = z.object({ links: z.array(shareLinkSchema) });

export const delegationSchema = z.object({
  id: z.string(),
  person: z.string(),
  agent: z.string(),
  operations: stringListSchema.optional(),
  expiresAt: timestampSchema,
});
export type Delegation = z.output<typeof delegationSchema>;

export const delegationWithTokenSchema = delegationSchema.extend({ token: z.string() });
export const delegationListSchema = z.object({ delegations: z.array(delegationSchema) });

/** The permissions that a token has on a canvas when it is used by an agent. */
export const agentAccessSchema = z.object({
  person: z.string(),
  agent: z.string().optional(),
  role: z.enum(ROLES).optional(),
  operations: stringListSchema.describe("The operations that the token may propose."),
  upload: z.boolean(),
  steer: z.boolean().describe("Whether the token may send view operations."),
  annotationEdits: z.boolean(),
  writebackMode: z.enum(WRITEBACK_MODES),
});
export type AgentAccess = z.output<typeof agentAccessSchema>;
