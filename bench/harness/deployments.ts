import { startPostgres, startRedis } from "../../test/support/external-services.ts";
import { type BenchmarkServer, startBenchmarkServer } from "./server-process.ts";
import { defineGessoServer } from "./servers.ts";

const NO_DRAIN_FLAGS = ["--drain", "0s"];

interface Deployment {
  servers: BenchmarkServer[];
  stop(): Promise<void>;
}

export async function deploySingleServer(): Promise<Deployment> {
  const server = await startBenchmarkServer(defineGessoServer({ flags: NO_DRAIN_FLAGS }));
  return { servers: [server], stop: server.stop };
}

/** Starts `serverCount` servers that share a temporary PostgreSQL and Redis. */
export async function deployCluster(serverCount: number): Promise<Deployment> {
  const [postgres, redis] = [await startPostgres(), await startRedis()];
  const env = { GESSO_DATABASE_URL: await postgres.createDatabase(), GESSO_REDIS_URL: redis.url };
  const servers: BenchmarkServer[] = [];
  while (servers.length < serverCount)
    servers.push(await startBenchmarkServer(defineGessoServer({ flags: NO_DRAIN_FLAGS, env })));
  return {
    servers,
    async stop() {
      for (const server of servers) await server.stop();
      for (const service of [postgres, redis]) await service.remove();
    },
  };
}
