import { readFileSync } from "node:fs";
import * as idb from "lib0/indexeddb";
import { createHttpClient, signTestToken } from "./http.ts";
import { startTestServer } from "./server.ts";
import { copyFixtureDirectory } from "./stored-formats.ts";

// Data that release 0.1.0 wrote. `test/fixtures/write-release-0.1.0.ts` shows its content.

const FIXTURE_NAME = "release-0.1.0";
const readFixtureJson = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/${FIXTURE_NAME}/${name}`, import.meta.url), "utf8"));

/** The events and revisions that the released server returned, by canvas id. */
export const releasedHistories = readFixtureJson("expected.json");

const localCopy = readFixtureJson("local-copy.json");

/** The epoch and the stored updates of the released client's local copy of `board`. */
export const releasedLocalCopy = {
  epoch: localCopy.entry.access.epoch,
  updates: localCopy.updates.map((update) => Uint8Array.fromBase64(update)),
};

/** Starts the current server on a copy of the released data directory. */
export async function openReleasedCanvas(canvasId) {
  const server = await startTestServer({ dataDirectory: copyFixtureDirectory(FIXTURE_NAME) });
  const createCanvasClient = async (claims) =>
    createHttpClient(server, await signTestToken("owner", claims)).canvas(canvasId);
  return {
    server,
    owner: await createCanvasClient(),
    agent: await createCanvasClient({ agent: "assistant" }),
  };
}

/** Writes the released client's rows to `indexedDB`. Their keys contain the URL of `server`. */
export async function installReleasedLocalCopy(server) {
  const key = localCopy.entry.key.replace(localCopy.serverUrl, server.url);
  await writeRows("gesso", [["copies", { keyPath: "key" }]], [{ ...localCopy.entry, key }]);
  await writeRows(
    `gesso ${key} ${releasedLocalCopy.epoch}`,
    [["updates", { autoIncrement: true }], ["custom"]],
    releasedLocalCopy.updates,
  );
}

/** Creates a database with the object stores `definitions`, and adds `rows` to the first. */
async function writeRows(databaseName, definitions, rows) {
  const database = await idb.openDB(databaseName, (created) =>
    idb.createStores(created, definitions),
  );
  const [objectStore] = idb.transact(database, [definitions[0][0]]);
  await Promise.all(rows.map((row) => idb.put(objectStore, row)));
  database.close();
}
