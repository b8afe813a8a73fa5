import { createHmac } from "node:crypto";
import type { AssetTicket } from "@gesso/protocol";
import { jwtVerify, SignJWT } from "jose";
import { type Caller, createUnauthenticatedError } from "./caller.ts";

// An `<img>` cannot send an Authorization header, and browsers block cross-site cookies. An asset
// URL therefore carries a ticket: a signed `Caller` that is valid only for one canvas's assets.

const HOUR_SECONDS = 3600;

/** Differs from the token key, so that a ticket is not a valid token, nor a token a ticket. */
const deriveTicketKey = (secret: string): Buffer =>
  createHmac("sha256", secret).update("asset ticket").digest();

/** A ticket never outlives the caller's token. It is stable for an hour, so URLs stay cacheable. */
export async function signAssetTicket(
  secret: string,
  { person, agent, tenant, service, delegationId, maxDerivedExpiresAt = Infinity }: Caller,
  canvas: string,
): Promise<AssetTicket> {
  const nowSeconds = Date.now() / 1000;
  const expirySeconds = Math.min(
    (Math.ceil(nowSeconds / HOUR_SECONDS) + 1) * HOUR_SECONDS,
    maxDerivedExpiresAt / 1000,
  );
  const caller: Caller = { person, agent, tenant, canvas, service, delegationId, readOnly: true };
  const ticket = await new SignJWT({ caller })
    .setProtectedHeader({ alg: "HS256" })
    .setExpirationTime(expirySeconds)
    .sign(deriveTicketKey(secret));
  return { ticket, expiresIn: Math.floor(expirySeconds - nowSeconds) };
}

export async function verifyAssetTicket(secret: string, ticket: string): Promise<Caller> {
  try {
    const options = { algorithms: ["HS256"] };
    return (await jwtVerify<{ caller: Caller }>(ticket, deriveTicketKey(secret), options)).payload
      .caller;
  } catch {
    throw createUnauthenticatedError(
      "The asset ticket is invalid or has expired. Request a new ticket.",
    );
  }
}
