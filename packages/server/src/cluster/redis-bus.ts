import { once } from "node:events";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import type { Bus, BusSubscriber } from "./bus.ts";

export interface RedisOptions {
  /** For example `redis://:password@host:6379`. Use `rediss://` for TLS. */
  url: string;
  /** Channel prefix that isolates installations, since pub/sub ignores Redis database numbers. */
  namespace: string;
  logger?: Logger;
}

/** A connection with no response for this long is closed, and its pending commands fail. */
const SOCKET_TIMEOUT_MS = 5000;
const RETRY_DELAY_MS = { step: 100, max: 1000 };

/**
 * Connects a `Bus` to Redis or Valkey. It also resolves if Redis is unreachable, and reconnects in
 * the background.
 *
 * @param options - The Redis `url`, the channel `namespace`, and a `logger` for outages.
 */
export async function connectRedis({ url, namespace, logger }: RedisOptions): Promise<Bus> {
  if (!/^rediss?:\/\//.test(url))
    throw new Error("The Redis URL must start with redis:// or rediss://.");
  const prefix = `gesso:${namespace}:`;
  const subscribers = new Map<string, BusSubscriber>();
  let hasLoggedOutage = false;
  const ioredis = await import("ioredis");
  const createConnection = (): Redis =>
    new ioredis.Redis(url, {
      // Messages are dropped during an outage, since a stale one would restore outdated presence.
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      autoResubscribe: false,
      socketTimeout: SOCKET_TIMEOUT_MS,
      connectTimeout: SOCKET_TIMEOUT_MS,
      retryStrategy: (attempt) => Math.min(attempt * RETRY_DELAY_MS.step, RETRY_DELAY_MS.max),
    })
      .on("ready", () => void resubscribe().catch(() => {}))
      .on("error", ({ message }) => {
        if (!hasLoggedOutage) logger?.warn({ message }, "Redis disconnected; polling the log");
        hasLoggedOutage = true;
      });
  const publishConnection = createConnection();
  const subscribeConnection = createConnection();
  const isConnected = (): boolean =>
    publishConnection.status === "ready" && subscribeConnection.status === "ready";

  async function resubscribe(): Promise<void> {
    if (!isConnected()) return;
    if (hasLoggedOutage) logger?.info("Redis reconnected");
    hasLoggedOutage = false;
    await Promise.all(
      [...subscribers.keys()].map((channel) => subscribeConnection.subscribe(channel)),
    );
    for (const subscriber of subscribers.values()) subscriber.onReconnect();
  }

  subscribeConnection.on("message", (channel, message) =>
    subscribers.get(channel)?.onMessage(message),
  );
  // A subscriber sends no commands, so without pings it would not detect a dead connection.
  const pingTimer = setInterval(
    () => subscribeConnection.ping().catch(() => {}),
    SOCKET_TIMEOUT_MS,
  ).unref();
  await Promise.allSettled([once(publishConnection, "ready"), once(subscribeConnection, "ready")]);

  return {
    publish: (channel, message) =>
      publishConnection.publish(prefix + channel, message).catch(() => 0),
    async subscribe(channel, subscriber) {
      subscribers.set(prefix + channel, subscriber);
      await subscribeConnection.subscribe(prefix + channel).catch(() => {});
    },
    unsubscribe(channel) {
      subscribers.delete(prefix + channel);
      subscribeConnection.unsubscribe(prefix + channel).catch(() => {});
    },
    get isConnected() {
      return isConnected();
    },
    close() {
      clearInterval(pingTimer);
      for (const connection of [publishConnection, subscribeConnection]) connection.disconnect();
    },
  };
}
