import { z } from "zod";
import { hasShareLinkPrefix } from "./share-links.ts";

/** The name of a person, an agent or a tenant. */
export const principalNameSchema = z
  .string()
  .min(1)
  .max(256)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not contain control characters or lone surrogates");

/** The name of a person who becomes a member or an owner. */
export const personNameSchema = principalNameSchema.refine(
  (name) => !hasShareLinkPrefix(name),
  'must not start with "link:", which is reserved for share links',
);

const scopesSchema = z.union([z.string(), z.array(z.string())]);

/** The JWT claims that Gesso reads. Other claims are ignored. */
export const tokenClaimsSchema = z.object({
  /** The person. */
  sub: principalNameSchema,
  /** The agent that acts for `sub`. */
  act: z.object({ sub: principalNameSchema }).optional(),
  /** A display name. An invalid one is dropped, so that it cannot prevent authentication. */
  name: z
    .string()
    .transform((text) => text.slice(0, 256).toWellFormed())
    .optional()
    .catch(undefined),
  tenant: principalNameSchema.optional(),
  /** Restricts the token to one canvas id. */
  canvas: principalNameSchema.optional(),
  /** Scopes, space-separated or as an array. See `parseTokenScopes`. */
  scope: scopesSchema.optional(),
  /** The name that some identity providers use for `scope`. */
  scp: scopesSchema.optional(),
  /** The id of the delegation that the token belongs to. */
  delegation: principalNameSchema.optional(),
  exp: z.number().optional(),
});
export type TokenClaims = z.output<typeof tokenClaimsSchema>;
