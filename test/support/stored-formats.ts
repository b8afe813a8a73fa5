import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { fetchAssetText, fetchFullHistory } from "./canvas-history.ts";
import { createHttpClient, signTestToken } from "./http.ts";
import { buildPlan } from "./samples.ts";
import { createTempDirectory } from "./server.ts";
import { connectStockClient } from "./sockets.ts";

const FIXTURES_DIRECTORY = fileURLToPath(new URL("../fixtures", import.meta.url));

/** The names of the fixture data directories, one for each released storage format. */
export const storedFormats = readdirSync(FIXTURES_DIRECTORY).filter((name) =>
  name.startsWith("format-"),
);

export function copyFixtureDirectory(format) {
  const directory = createTempDirectory();
  cpSync(join(FIXTURES_DIRECTORY, format), directory, { recursive: true });
  return directory;
}

export function readFormatVersion(directory) {
  const database = new Database(join(directory, "gesso.db"), { readonly: true });
  const format = database.pragma("user_version", { simple: true });
  database.close();
  return format;
}

/** Asserts that `server` returns all data of fixture `format`, and accepts new writes. */
export async function expectFixtureContents(server, format) {
  const canvases = JSON.parse(
    readFileSync(join(FIXTURES_DIRECTORY, format, "expected.json"), "utf8"),
  );
  for (const { id, tenant, asset, applied: appliedPlans, story: expectedHistory } of canvases) {
    const owner = createHttpClient(server, await signTestToken("owner", { tenant })).canvas(id);
    expect(await fetchFullHistory(owner)).toMatchObject(expectedHistory);
    expect(await fetchAssetText(server, asset, owner.token)).toBe("the bytes of a file");
    for (const appliedPlan of appliedPlans)
      expect((await owner.propose(appliedPlan)).data.replayed).toBe(true);
    const client = await connectStockClient(server, owner.token, { id });
    expect(client.canvas.node("caption").data.text).toBe("Typed: Summer sale");
    const { data } = await owner.propose({
      ...buildPlan("create_text_node", { text: "New" }),
      operationId: "new",
    });
    await expect.poll(() => client.nodes.has(data.createdNodeIds[0])).toBe(true);
  }
  const host = createHttpClient(server, await signTestToken("host", { scope: "service" }));
  expect((await host.get("/api/changes")).data.changes).toContainEqual(
    expect.objectContaining({ canvasId: "deleted", deleted: true }),
  );
}
