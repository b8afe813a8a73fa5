import { GessoError, type PresenceIdentity } from "@gesso/protocol";
import type { CanvasMetadata } from "../events/canvas-metadata.ts";

/** The authenticated identity of a request, and the restrictions in its token. */
export interface Caller extends PresenceIdentity {
  tenant?: string;
  canvas?: string;
  readOnly: boolean;
  /** Names the scopes that make the token read-only. */
  readOnlyReason?: string;
  service: boolean;
  delegationId?: string;
  /** When the token stops being accepted, in milliseconds since the Unix epoch. */
  expiresAt?: number;
  /** By key, the canvases that this request was authorized for. It can reach no other epoch. */
  pinnedCanvases?: Map<string, CanvasMetadata>;
  /** The latest expiry of a delegation or an asset ticket that this caller requests. */
  maxDerivedExpiresAt?: number;
}

/** The agent name that is logged when a person's own token is used on an agent route. */
export const DEFAULT_AGENT_NAME = "agent";

export function createUnauthenticatedError(message: string): GessoError {
  return new GessoError("unauthenticated", message);
}
