import { hashJson } from "@gesso/canvas-doc";
import { type CanvasClient, createClient } from "@gesso/client-adapter";
import { type AgentAccess, GessoError } from "@gesso/protocol";
import { LRUCache } from "lru-cache";

export interface SessionAddress {
  /** The server's base URL, such as `http://localhost:4100`. */
  url: string;
  canvasId: string;
  /** An agent token, or a user token that is exchanged for a delegation. */
  token: string;
  /** The agent name for a new delegation. Defaults to `assistant`. */
  agent?: string;
}

const DELEGATION_TTL_MS = 3_600_000;

/** Each delegation appends a log event, so its token is reused for the first half of its TTL. */
const delegationTokenCache = new LRUCache<string, string>({
  max: 10_000,
  ttl: DELEGATION_TTL_MS / 2,
});

/** Creates a client with an agent token, because on some routes a user token skips the policy. */
export async function createAgentClient({
  url,
  canvasId,
  token,
  agent = "assistant",
}: SessionAddress): Promise<{ canvas: CanvasClient; access: AgentAccess }> {
  const createClientWithAccess = async (bearerToken: string) => {
    const canvas = createClient({ url, token: bearerToken }).canvas(canvasId);
    return { canvas, access: await canvas.agentAccess() };
  };
  const callerClient = await createClientWithAccess(token);
  if (callerClient.access.agent !== undefined) return callerClient;

  const cacheKey = hashJson([url, canvasId, token, agent]);
  const cachedToken = delegationTokenCache.get(cacheKey);
  try {
    if (cachedToken) return await createClientWithAccess(cachedToken);
  } catch (error) {
    if (!(error instanceof GessoError) || error.code !== "unauthenticated") throw error;
  }
  const delegation = await callerClient.canvas.delegate({
    agent,
    ttlSeconds: DELEGATION_TTL_MS / 1000,
  });
  delegationTokenCache.set(cacheKey, delegation.token);
  return createClientWithAccess(delegation.token);
}
