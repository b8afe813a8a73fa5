import {
  openFolderAssets,
  openPostgresStore,
  openS3Assets,
  openSqliteStore,
  signToken,
  startServer,
} from "@gesso/server";
import { expect, test } from "vitest";
import { SECRET } from "../support/http.ts";
import { createTempDirectory, createTestCanvas } from "../support/server.ts";

test.each([
  [{ limits: { node: 5 } }, "limits.node is not a known field"],
  [{ limits: { nodes: "many" } }, /limits.nodes .*expected number/],
  [{ allowedOrigin: ["https://app.example.com"] }, "allowedOrigin is not a known field"],
  [{ allowedOrigins: "https://app.example.com" }, /allowedOrigins .*expected array/],
  [{ store: undefined }, /store .*openSqliteStore/],
  [{ store: Promise.resolve() }, /store .*await openPostgresStore/],
  [{ assets: Promise.resolve() }, /assets .*await openS3Assets/],
  [{ secret: "" }, /secret .*non-empty string/],
  [{ mounts: () => [] }, /mounts .*agentRoutes\(\)/],
  [{ mounts: [[]] }, /mounts\[0\] .*agentRoutes\(\)/],
  [{ jwks: { url: "http://127.0.0.1/keys" } }, "jwks.audience"],
  [{ idleMs: "30s" }, /idleMs .*expected number/],
])("startServer rejects the options %o", async (options, message) => {
  await using store = openSqliteStore({ folder: createTempDirectory() });
  const serverPromise = startServer({ store, secret: SECRET, port: 0, ...options });
  await expect(serverPromise.then((server) => server.close())).rejects.toThrow(message);
});

test.each([
  [openSqliteStore, "folder"],
  [openFolderAssets, "folder"],
  [openPostgresStore, "url"],
  [openS3Assets, "url"],
])("%o names its required option %s", async (openStore, name) => {
  const directory = createTempDirectory();
  await expect(async () => openStore({ directory })).rejects.toThrow(
    `${name} is not valid: expected`,
  );
  await expect(async () => openStore(directory)).rejects.toThrow(`whose "${name}" is`);
});

test.each(["ttl", "expiresAt"])("signToken rejects a string as %s", async (name) => {
  await expect(signToken({ secret: SECRET, user: "owner", [name]: "1h" })).rejects.toThrow(
    new RegExp(`${name} .*milliseconds`),
  );
});

test("an upload to a server without assets names the missing option", async () => {
  const { owner } = await createTestCanvas({ assets: undefined });
  expect((await owner.post("/assets", "some bytes")).error).toMatchObject({
    code: "forbidden",
    message: expect.stringContaining("`assets` option"),
  });
});
