import { scryptSync } from "node:crypto";
import { type Bus, connectRedis } from "@gesso/server";
import type { Logger } from "pino";
import type { OpenedStorage } from "./open-storage.ts";

/** Warns if the signing secret differs from the previous server's, and connects to Redis. */
export async function joinCluster(
  { settings, loadSecret }: OpenedStorage,
  redisUrl: string | undefined,
  logger: Logger,
): Promise<Bus | undefined> {
  const clusterId = (await settings.get("id")) as string;
  const fingerprint = scryptSync(await loadSecret(), clusterId, 16).toString("hex");
  const previousFingerprint = await settings.get("secret-fingerprint");
  if (previousFingerprint !== fingerprint) await settings.set("secret-fingerprint", fingerprint);
  if (previousFingerprint && previousFingerprint !== fingerprint) {
    logger.warn(
      "the signing secret differs from the previous server's: a token is valid only on servers with the secret that signed it",
    );
  }
  if (redisUrl) return connectRedis({ url: redisUrl, namespace: clusterId, logger });
  logger.warn("GESSO_REDIS_URL is not set: presence will not be shared between servers");
  return undefined;
}
