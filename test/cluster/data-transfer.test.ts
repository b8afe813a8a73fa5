import { openS3Assets } from "@gesso/server";
import { expect, test } from "vitest";
import { describeAssetStore } from "../support/asset-store-suite.ts";
import { fetchAssetText, fetchFullHistory } from "../support/canvas-history.ts";
import { useServices } from "../support/cluster.ts";
import { startPostgres, startRedis, startS3 } from "../support/external-services.ts";
import { seedHistory } from "../support/history.ts";
import { createHttpClient } from "../support/http.ts";
import { runCli, startServerProcess } from "../support/process.ts";
import { buildImageNode } from "../support/samples.ts";
import { createTempDirectory, startTestServer } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";
import {
  copyFixtureDirectory,
  expectFixtureContents,
  readFormatVersion,
  storedFormats,
} from "../support/stored-formats.ts";

const services = useServices({ postgres: startPostgres, redis: startRedis, s3: startS3 });

const openBucket = (url) => {
  const { endpoint, credentials } = services.s3;
  return openS3Assets({ url, endpoint, credentials });
};
const createClusterEnv = async (extraEnv) => ({
  GESSO_DATABASE_URL: await services.postgres.createDatabase(),
  GESSO_REDIS_URL: services.redis.url,
  ...extraEnv,
});
const createS3ClusterEnv = (prefix) =>
  createClusterEnv({ ...services.s3.env, GESSO_S3_URL: `s3://gesso/${prefix}` });
const startProcess = (env) => startServerProcess(createTempDirectory(), { env });

describeAssetStore("S3", () => openBucket("s3://gesso/suite/"));

test("an invalid or missing bucket is rejected at startup", async () => {
  await expect(openBucket("gesso")).rejects.toThrow("has no bucket name");
  await expect(openBucket("s3://missing")).rejects.toThrow("Cannot list bucket s3://missing");
});

test("servers and `gesso token` share a generated secret through the database", async () => {
  const env = await createClusterEnv({ GESSO_SECRET: "" });
  const servers = await Promise.all([startProcess(env), startProcess(env), startProcess(env)]);
  const { stdout } = await runCli(
    ["token", "--user", "owner", "--data", createTempDirectory()],
    env,
  );
  const clients = servers.map((server) => createHttpClient(server, stdout.trim()));
  await clients[0].post("/api/canvas", { id: "board" });
  for (const client of clients) expect((await client.canvas("board").get()).status).toBe(200);

  const mismatchedServer = await startProcess({
    ...env,
    GESSO_SECRET: "a secret that no other server has",
  });
  await expect.poll(() => mismatchedServer.logs).toContain("the signing secret differs");
  const exitCode = servers[0].stop("SIGTERM");
  await expect.poll(async () => (await clients[0].get("/readyz")).status).toBe(503);
  expect(await exitCode).toBe(0);
});

test("a copy to PostgreSQL and S3, its backup and its restore keep every revision and asset", async () => {
  const sqliteServer = await startTestServer();
  const { owner, insertPlan, insertResult, assetUrl } = await seedHistory(sqliteServer);
  const history = await fetchFullHistory(owner);
  async function expectAllData(env) {
    const server = await startProcess(env);
    const canvasClient = createHttpClient(server, owner.token).canvas("board");
    expect(await fetchFullHistory(canvasClient)).toEqual(history);
    expect((await canvasClient.propose(insertPlan)).data).toEqual({
      ...insertResult,
      replayed: true,
    });
    expect(await fetchAssetText(server, assetUrl, owner.token)).toBe("the bytes of a file");
    expect(await runCli(["verify"], env)).toMatchObject({ code: 0 });
    return canvasClient;
  }

  const env = await createS3ClusterEnv("moved");
  const runCopy = () => runCli(["copy", "--data", sqliteServer.dataDirectory], env);
  expect((await runCopy()).stderr).toContain("Another server");
  await sqliteServer.stop();
  expect(await runCopy()).toMatchObject({ code: 0 });
  expect((await runCopy()).stderr).toContain("already contains");
  const copiedCanvas = await expectAllData(env);

  const [backupDirectory, restoreEnv] = [createTempDirectory(), await createClusterEnv()];
  expect(await runCli(["backup", backupDirectory], env)).toMatchObject({ code: 0 });
  expect(await runCli(["restore", backupDirectory], restoreEnv)).toMatchObject({ code: 0 });
  await expectAllData(restoreEnv);

  const listStoredObjects = async () =>
    (await services.s3.client.listObjectsV2({ Bucket: "gesso", Prefix: "moved/" })).Contents ?? [];
  expect(await listStoredObjects()).toHaveLength(1);
  await copiedCanvas.delete("?permanent=true");
  expect(await listStoredObjects()).toEqual([]);
});

test.each(storedFormats)("a %s backup restores completely into PostgreSQL", async (format) => {
  const env = await createClusterEnv();
  expect(await runCli(["restore", copyFixtureDirectory(format)], env)).toMatchObject({ code: 0 });
  await expectFixtureContents(await startProcess(env), format);
});

test("`copy` does not migrate its source directory", async () => {
  const env = await createClusterEnv();
  const source = copyFixtureDirectory("format-2");
  expect(await runCli(["copy", "--data", source], env)).toMatchObject({ code: 0 });
  expect(readFormatVersion(source)).toBe(2);
  await expectFixtureContents(await startProcess(env), "format-2");
});

test("a canvas is compacted while two servers write to it", async () => {
  const env = await createClusterEnv();
  const servers = await Promise.all([startProcess(env), startProcess(env)]);
  const { owner, agent, insertPlan } = await seedHistory(servers[0]);
  const clients = await Promise.all(
    servers.map((server) => connectStockClient(server, owner.token)),
  );
  const before = await owner.revision();
  let writeCount = 0;
  const writeTimer = setInterval(
    () => clients[writeCount % 2].nodes.set(`n${writeCount++}`, buildImageNode("x")),
    5,
  );
  const compaction = await runCli(["compact", "--before", before], env);
  clearInterval(writeTimer);
  expect(compaction).toMatchObject({ code: 0 });
  for (const client of clients) await expect.poll(() => client.nodes.size).toBe(writeCount + 4);
  expect((await owner.events())[0].kind).toBe("checkpoint");
  expect((await agent.propose(insertPlan)).data.replayed).toBe(true);
  expect(await runCli(["verify"], env)).toMatchObject({ code: 0 });
  expect((await connectStockClient(await startProcess(env), owner.token)).nodes.size).toBe(
    writeCount + 4,
  );
});
