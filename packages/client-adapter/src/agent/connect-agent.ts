import { GessoError } from "@gesso/protocol";
import { createReplica, type ReplicaOptions } from "../replica/replica.ts";
import { type AgentPeer, createAgentPeer } from "./agent-peer.ts";

const CONNECT_TIMEOUT_MS = 30_000;

export interface AgentOptions extends ReplicaOptions {
  /** Aborting closes the agent, even while it connects. Connection attempts stop after 30 s. */
  signal?: AbortSignal;
}

/**
 * Connects an agent as a visible peer, and resolves after the initial sync. The replica is
 * read-only: plans are sent over HTTP, where the server applies its policy.
 *
 * @param options The server URL, the canvas id and an agent token.
 * @throws A `forbidden` error if the token is a user token.
 */
export async function connectAgent(options: AgentOptions): Promise<AgentPeer> {
  const replica = createReplica(options);
  const { connection, lifetime } = replica;
  const agent = createAgentPeer(replica);
  try {
    options.signal?.throwIfAborted();
    const onAbort = (): void => lifetime.end(options.signal?.reason);
    options.signal?.addEventListener("abort", onAbort);
    lifetime.onEnd(() => options.signal?.removeEventListener("abort", onAbort));
    const deadline = Date.now() + CONNECT_TIMEOUT_MS;
    connection.reconnectManager.connect();
    await connection.waitUntil(() => {
      const { state, reason, ready } = connection.status.get();
      if (state === "offline" && Date.now() > deadline) throw reason;
      return ready;
    });
    if (connection.session.access?.identity.agent) return agent;
    throw new GessoError(
      "forbidden",
      "connectAgent requires an agent token, but received a user token. Create one with `delegate`, or with `signToken` and its `agent` option.",
    );
  } catch (error) {
    replica.close();
    throw error;
  }
}

/**
 * Connects an agent, runs `job`, and closes the agent when `job` resolves or rejects.
 *
 * @param options The options of `connectAgent`.
 * @param job Receives the connected agent. Its result is returned.
 */
export async function withAgent<T>(
  options: AgentOptions,
  job: (agent: AgentPeer) => T | Promise<T>,
): Promise<T> {
  const agent = await connectAgent(options);
  try {
    return await job(agent);
  } finally {
    agent.close();
  }
}
