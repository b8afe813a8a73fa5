import { connectRedis, openPostgresAssets, openPostgresStore, startServer } from "@gesso/server";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { createHttpClient, SECRET, signTestToken } from "./http.ts";

/** Starts services for one test file: `useServices({postgres: startPostgres}).postgres`. */
export function useServices(starters) {
  const services = {};
  beforeAll(async () => {
    for (const [name, start] of Object.entries(starters)) services[name] = await start();
  });
  afterAll(() => Promise.all(Object.values(services).map((service) => service.remove())));
  return services;
}

export async function openTestPostgresStore(url, options) {
  const store = await openPostgresStore({ url, ...options });
  onTestFinished(store.close);
  return store;
}

/** Starts a server on the database at `url`. `wrapBus` and `wrapStore` can inject failures. */
export async function startClusterServer({
  url,
  redis,
  wrapBus = (bus) => bus,
  wrapStore = (store) => store,
  ...options
}) {
  const store = await openTestPostgresStore(url);
  const bus =
    redis && (await connectRedis({ url: redis.url, namespace: await store.settings.get("id") }));
  const gessoServer = await startServer({
    store: wrapStore(store),
    assets: openPostgresAssets(store),
    bus: bus && wrapBus(bus),
    secret: SECRET,
    port: 0,
    ...options,
  });
  onTestFinished(async () => {
    await gessoServer.close();
    bus?.close();
  });
  const server = {
    store,
    bus,
    gessoServer,
    databaseUrl: url,
    url: gessoServer.url,
    createClient: async (user, claims) =>
      createHttpClient(server, await signTestToken(user, claims)),
    createCanvasClient: async (user, claims) =>
      (await server.createClient(user, claims)).canvas("board"),
  };
  return server;
}
