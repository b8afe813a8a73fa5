import { type ChildProcess, execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { S3 } from "@aws-sdk/client-s3";
import pg from "pg";

// Temporary PostgreSQL, PgBouncer, Redis and S3 servers on loopback, for the cluster tests and benchmarks.

const HOST = "127.0.0.1";
const allocatedPorts = new Set<number>();

/** Picks a free port below the ephemeral range, so that it stays free while its service restarts. */
export async function allocatePort(): Promise<number> {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    if (allocatedPorts.has(port)) continue;
    allocatedPorts.add(port);
    const probe = createServer().listen(port, HOST);
    const isFree = await once(probe, "listening").catch(() => false);
    await new Promise((resolve) => probe.close(resolve));
    if (isFree) return port;
  }
}

interface ServiceOptions extends SpawnOptions {
  /** Polled until it resolves. `output` is the tail of stdout and stderr. */
  checkReady(output: string): Promise<unknown>;
  /** Must terminate the process and all its children. */
  stopSignal?: NodeJS.Signals;
}

function createService(
  directory: string,
  command: string,
  args: string[],
  { checkReady, stopSignal = "SIGKILL", ...options }: ServiceOptions,
) {
  let child: ChildProcess;
  let exited: Promise<void>;
  const killChild = () => child.kill(stopSignal);
  process.on("exit", killChild);
  const handle = {
    async start() {
      let output = "";
      let hasExited = false;
      child = spawn(command, args, { cwd: directory, ...options });
      for (const stream of [child.stdout, child.stderr]) {
        stream?.on("data", (chunk) => {
          output = (output + chunk).slice(-4000);
        });
      }
      exited = once(child, "exit")
        .catch((error) => {
          output = `${error.message}. See docs/deployment.md for the cluster tests' prerequisites.`;
        })
        .then(() => {
          hasExited = true;
        });
      for (const deadline = Date.now() + 90_000; ; await sleep(50)) {
        const error = await checkReady(output).then(
          () => undefined,
          (error) => error,
        );
        if (!error) return;
        if (!hasExited && Date.now() < deadline) continue;
        await handle.stop();
        throw new Error(`${command} did not start: ${output}`, { cause: error });
      }
    },
    signal: (name: NodeJS.Signals) => child.kill(name),
    async stop() {
      killChild();
      await exited;
    },
    async remove() {
      await handle.stop();
      process.off("exit", killChild);
      rmSync(directory, { recursive: true, force: true });
    },
  };
  return handle;
}

/** Runs `text` on a new connection, and returns the rows. */
export async function executeSql(url: string, text: string) {
  const client = new pg.Client(url).on("error", () => {});
  try {
    await client.connect();
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** PostgreSQL and PgBouncer exit with an error when they run as root. */
function assignServiceUser(directory: string) {
  if (process.getuid?.() !== 0) return {};
  chownSync(directory, 65534, 65534);
  return { uid: 65534, gid: 65534 };
}

export async function startPostgres() {
  const debianRoot = "/usr/lib/postgresql";
  const version = existsSync(debianRoot) && Math.max(...readdirSync(debianRoot).map(Number));
  const resolveProgram = (name: string) =>
    version ? join(debianRoot, String(version), "bin", name) : name;
  const [directory, port] = [mkdtempSync(join(tmpdir(), "gesso-postgres-")), await allocatePort()];
  const user = assignServiceUser(directory);
  const initdbArgs = [
    "-D",
    directory,
    "-U",
    "gesso",
    "-A",
    "trust",
    "-E",
    "UTF8",
    "--no-locale",
    "--no-sync",
  ];
  execFileSync(resolveProgram("initdb"), initdbArgs, { cwd: directory, ...user });
  const formatUrl = (name: string) => `postgres://gesso@${HOST}:${port}/${name}`;
  const postgres = createService(
    directory,
    resolveProgram("postgres"),
    ["-D", directory, "-h", HOST, "-p", String(port), "-k", "", "-N", "200"],
    // SIGQUIT simulates a crash: the next start recovers from the write-ahead log.
    {
      ...user,
      stopSignal: "SIGQUIT",
      checkReady: () => executeSql(formatUrl("postgres"), "SELECT"),
    },
  );
  await postgres.start();
  let databaseCount = 0;
  /** Creates an empty database, and returns its URL. */
  async function createDatabase(options = "") {
    const name = `gesso_${++databaseCount}`;
    await executeSql(formatUrl("postgres"), `CREATE DATABASE ${name} ${options}`);
    return formatUrl(name);
  }
  return Object.assign(postgres, { createDatabase, directory, port });
}

/** Starts PgBouncer in transaction mode, otherwise with its defaults, in front of `postgresPort`. */
export async function startPgBouncer(postgresPort: number) {
  const [directory, port] = [mkdtempSync(join(tmpdir(), "gesso-pgbouncer-")), await allocatePort()];
  // Debian installs it outside the PATH of an unprivileged user.
  const command = existsSync("/usr/sbin/pgbouncer") ? "/usr/sbin/pgbouncer" : "pgbouncer";
  // Older versions never track prepared statements, and reject the setting.
  const version = /\d+\.\d+/.exec(execFileSync(command, ["--version"], { encoding: "utf8" }))?.[0];
  const configuration = [
    "[databases]",
    `* = host=${HOST} port=${postgresPort}`,
    "[pgbouncer]",
    `listen_addr = ${HOST}`,
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = trust",
    "auth_file = users.txt",
    "pool_mode = transaction",
    Number(version) >= 1.21 ? "max_prepared_statements = 0" : "",
  ];
  writeFileSync(join(directory, "pgbouncer.ini"), configuration.join("\n"));
  writeFileSync(join(directory, "users.txt"), '"gesso" ""\n');
  const pgBouncer = createService(directory, command, ["pgbouncer.ini"], {
    ...assignServiceUser(directory),
    checkReady: () => executeSql(`postgres://gesso@${HOST}:${port}/postgres`, "SELECT"),
  });
  await pgBouncer.start();
  const toPooledUrl = (url: string) => url.replace(`:${postgresPort}/`, `:${port}/`);
  return Object.assign(pgBouncer, { toPooledUrl });
}

export async function startRedis() {
  const [directory, port] = [mkdtempSync(join(tmpdir(), "gesso-redis-")), await allocatePort()];
  const args = ["--bind", HOST, "--port", String(port), "--save", ""];
  const redis = createService(directory, "redis-server", args, {
    async checkReady(output) {
      if (!output.includes("Ready to accept")) throw new Error("Redis is not listening yet.");
    },
  });
  await redis.start();
  return Object.assign(redis, { url: `redis://${HOST}:${port}` });
}

/** Starts SeaweedFS, and creates the bucket `gesso`. */
export async function startS3() {
  const directory = mkdtempSync(join(tmpdir(), "gesso-s3-"));
  const credentials = { accessKeyId: "test", secretAccessKey: "a key for tests" };
  const keys = [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }];
  const identities = [
    { name: "test", credentials: keys, actions: ["Admin", "Read", "Write", "List"] },
  ];
  writeFileSync(join(directory, "s3.json"), JSON.stringify({ identities }));
  const args = [
    "server",
    "-dir=.",
    `-ip=${HOST}`,
    "-s3",
    "-s3.config=s3.json",
    "-s3.port.iceberg=0",
  ];
  args.push("-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=32");
  args.push("-volume.minFreeSpace=0", "-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock");
  let port = 0;
  for (const component of ["master", "volume", "filer", "s3"]) {
    port = await allocatePort();
    args.push(`-${component}.port=${port}`, `-${component}.port.grpc=${await allocatePort()}`);
  }
  const endpoint = `http://${HOST}:${port}`;
  const client = new S3({ endpoint, credentials, region: "us-east-1", forcePathStyle: true });
  const s3 = createService(directory, "weed", args, {
    async checkReady() {
      await client.createBucket({ Bucket: "gesso" }).catch(() => {});
      await client.putObject({ Bucket: "gesso", Key: "ready", Body: "yes" });
    },
  });
  await s3.start();
  const env = {
    GESSO_S3_ENDPOINT: endpoint,
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: "true",
  };
  return Object.assign(s3, { endpoint, credentials, client, env });
}
