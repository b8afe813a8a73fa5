import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { verifyLog } from "@gesso/server";
import { expect, test } from "vitest";
import { runCli } from "../support/process.ts";
import { buildTextNode } from "../support/samples.ts";
import {
  buildSecretCanvas,
  findSecrets,
  recordSync,
  saveCanvas,
  seedSecrets,
} from "../support/secrets.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";
import { openTab, waitForConvergence } from "../support/tabs.ts";

async function setUpSecrets() {
  const fixture = await createTestCanvas({ canvasData: buildSecretCanvas() });
  const { server, editor } = fixture;
  const offlineTab = await openTab(server, editor);
  offlineTab.disconnect();
  const ownerTab = await seedSecrets(fixture);

  /** Returns the secrets in the files of the data directory, before the server starts again. */
  async function compactBefore(revision) {
    await server.stop();
    const directory = server.dataDirectory;
    const result = await runCli(["compact", "--before", revision, "--data", directory]);
    expect(result).toMatchObject({ code: 0 });
    const files = readdirSync(directory, { withFileTypes: true }).filter((entry) => entry.isFile());
    const secrets = findSecrets(...files.map(({ name }) => readFileSync(join(directory, name))));
    await server.start();
    const { fault } = await verifyLog(server.store, await server.store.getCanvas("board"));
    expect(fault).toBeUndefined();
    return secrets;
  }
  return { ...fixture, offlineTab, ownerTab, compactBefore };
}

test("compacting to the revision of a deletion erases it and all earlier ones, for everyone", async () => {
  const { server, owner, offlineTab, ownerTab, compactBefore } = await setUpSecrets();
  const content = await owner.read();
  expect(await compactBefore(content.canvasRevision)).toEqual([]);
  expect(await owner.read()).toEqual(content);
  offlineTab.text("retyped").set("SECRET-first-text offline");
  offlineTab.reconnect();
  await waitForConvergence(owner, offlineTab, ownerTab);
  expect((await owner.node("retyped")).data.text).toMatch(/^Present\s*offline$/);
  const responses = await Promise.all(["/events", "/nodes/deleted/lineage"].map(owner.get));
  const { frames } = await recordSync(server, owner);
  expect(findSecrets(JSON.stringify(responses), ...frames)).toEqual([]);
});

test("later snapshots and a later deletion do not repeat what was overwritten earlier", async () => {
  const { server, owner, compactBefore } = await setUpSecrets();
  await saveCanvas(owner, ({ nodes }) => nodes.push(buildTextNode("large", "x".repeat(100_000))));
  const contents = [await owner.read()];
  await saveCanvas(owner, (canvasData) => {
    canvasData.nodes = canvasData.nodes.filter(({ id }) => id !== "kept");
  });
  contents.push(await owner.read());
  await server.restart();
  expect(await server.store.getLatestSnapshot("board", 1000)).toBeDefined();
  expect(await compactBefore(contents[0].canvasRevision)).toEqual([]);
  for (const content of contents)
    expect((await owner.get(`?revision=${content.canvasRevision}`)).data).toEqual(content);
});

test("a node that a kept event brought back reads the same", async () => {
  const { owner, ownerTab, compactBefore } = await setUpSecrets();
  const before = await owner.revision();
  ownerTab.undo();
  await ownerTab.saved();
  const content = await owner.read();
  expect(await compactBefore(before)).not.toContain("SECRET-first-title");
  expect(await owner.read()).toEqual(content);
});

test("a tab's undo of a compacted deletion restores the node from its own memory", async () => {
  const { server, owner, ownerTab, compactBefore } = await setUpSecrets();
  await compactBefore(await owner.revision());
  await saveCanvas(owner, ({ nodes }) => nodes.push(buildTextNode("new", "")));
  await waitForConvergence(owner, ownerTab);
  ownerTab.undo();
  await waitForConvergence(owner, ownerTab, await openTab(server, owner));
  expect((await owner.node("deleted")).data).toEqual({
    title: "SECRET-deleted-title",
    text: "SECRET-deleted-text 😀 SECRET-typed",
  });
});

test("an older replica that writes a whole node does not bring its overridden values back", async () => {
  const { server, owner, compactBefore } = await setUpSecrets();
  const { doc, provider } = await connectStockClient(server, owner.token);
  provider.destroy();
  const { data } = await owner.node("kept");
  await compactBefore(await owner.revision());
  const { nodes } = await connectStockClient(server, owner.token, { doc });
  nodes.set("kept", { ...nodes.get("kept"), data: { ...nodes.get("kept").data, alt: "Added" } });
  await expect.poll(async () => (await owner.node("kept")).data).toEqual({ ...data, alt: "Added" });
});
