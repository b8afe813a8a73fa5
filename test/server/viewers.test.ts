import { agentRoutes } from "@gesso/agent";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { connectMcpClient, mcpTransports } from "../support/mcp.ts";
import { buildImageNode, buildPlan, buildTextNode } from "../support/samples.ts";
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
  const fixture = await createTestCanvas({
    canvasData: buildSecretCanvas(),
    mounts: agentRoutes({}),
  });
  const firstRevision = await fixture.owner.revision();
  return { ...fixture, firstRevision, ownerTab: await seedSecrets(fixture) };
}

test("a viewer and their agent get 403 for history, and other readers keep it", async () => {
  const { server, owner, agent, viewer, createCanvasClient, firstRevision } = await setUpSecrets();
  const plan = buildPlan("delete_node", { sourceNodeIds: ["retyped"] });
  await agent.propose(plan);
  const paths = [
    `?revision=${firstRevision}`,
    `/diff?from=${firstRevision}`,
    "/events",
    "/approvals",
    `/operations/${plan.operationId}`,
  ];
  const viewerAgent = await createCanvasClient("viewer", { agent: "assistant" });
  const readers = await Promise.all(
    [{ scope: "read" }, { agent: "assistant" }, { scope: "service" }].map((claims) =>
      createCanvasClient("editor", claims),
    ),
  );
  for (const path of paths) {
    for (const client of [viewer, viewerAgent]) {
      expect(await client.get(path), path).toMatchObject({
        status: 403,
        error: { message: "A viewer may not read the history of this canvas." },
      });
    }
    for (const client of readers) expect((await client.get(path)).status, path).toBe(200);
  }
  expect(JSON.stringify(await owner.get("/nodes/deleted/lineage"))).toContain("SECRET-");
  expect((await viewer.get("/nodes/deleted/lineage")).status).toBe(404);
  const responses = [];
  for (const path of ["", "/nodes", "/overview", "/nodes/kept/lineage"]) {
    responses.push(await viewer.get(path));
    expect(responses.at(-1).status, path).toBe(200);
  }
  const mcp = await connectMcpClient(mcpTransports.http(server, viewer.token, "?canvas=board"));
  for (const name of await mcp.listToolNames()) {
    for (const input of [{}, { nodeId: "deleted" }, { nodeId: "kept" }, { nodeIds: ["deleted"] }])
      responses.push(await mcp.callToolRaw(name, input).catch(String));
  }
  expect(JSON.stringify(responses)).toContain("Present");
  expect(findSecrets(JSON.stringify(responses))).toEqual([]);
});

test("a viewer reads a file only while the present content uses it", async () => {
  const { server, owner, editor, viewer } = await createTestCanvas();
  const { url } = (await owner.post("/assets", "the bytes of a file")).data;
  const getStatus = async ({ token }) =>
    (await fetch(server.url + url, { headers: { authorization: `Bearer ${token}` } })).status;
  await saveCanvas(owner, ({ nodes }) => nodes.push(buildImageNode("file", 0, 0, { url })));
  expect(await getStatus(viewer)).toBe(200);
  await saveCanvas(owner, (_, { file }) => Object.assign(file.data, { url: "/other.png" }));
  expect([await getStatus(viewer), await getStatus(editor)]).toEqual([403, 200]);
  const stockClient = await connectStockClient(server, owner.token);
  stockClient.doc.getMap("host").set("logo", { url });
  await expect.poll(() => getStatus(viewer)).toBe(200);
});

test("a viewer's handshake has the present content alone, and creates no event", async () => {
  const { server, owner, editor, viewer } = await setUpSecrets();
  const events = await owner.events();
  expect(findSecrets(...(await recordSync(server, editor)).frames)).toContain("SECRET-first-title");
  for (const isRestarted of [false, true]) {
    if (isRestarted) await server.restart();
    expect(findSecrets(...(await recordSync(server, viewer)).frames)).toEqual([]);
    await waitForConvergence(owner, await openTab(server, viewer));
  }
  expect(await owner.events()).toEqual(events);
});

test("live updates omit writes into a deleted node, and the old values of a restored node", async () => {
  const { server, owner, editor, viewer, ownerTab } = await setUpSecrets();
  const offlineTab = await openTab(server, editor);
  offlineTab.disconnect();
  offlineTab.text("retyped").set("Present SECRET-late");
  ownerTab.deleteNodes(["retyped", "kept"]);
  await ownerTab.saved();
  const [socket, viewerTab] = [await recordSync(server, viewer), await openTab(server, viewer)];
  offlineTab.reconnect();
  await waitForConvergence(owner, offlineTab, viewerTab);
  await saveCanvas(owner, ({ nodes }) => nodes.push(buildTextNode("marker", "MARKER")));
  await expect.poll(() => Buffer.concat(socket.frames).includes("MARKER")).toBe(true);
  expect(findSecrets(...socket.frames)).toEqual([]);
  ownerTab.undo();
  const { nodes } = await waitForConvergence(owner, ownerTab, offlineTab, viewerTab);
  expect(nodes.find(({ id }) => id === "retyped").data.text).toBe("Present SECRET-late");
  expect(findSecrets(...socket.frames).filter((secret) => secret !== "SECRET-late")).toEqual([]);
});

test.each(["undo", "restart and undo", "restore", "PUT"])(
  "a redacted replica converges when a node and its edge return by %s",
  async (method) => {
    const { server, owner, viewer, ownerTab } = await setUpSecrets();
    const viewerTab = await openTab(server, viewer);
    const deletion = (await owner.events()).findLast(({ kind }) => kind === "edit");
    if (method.startsWith("restart")) await server.restart();
    if (method.endsWith("undo")) ownerTab.undo();
    else if (method === "PUT")
      await saveCanvas(owner, ({ nodes }) => nodes.push(buildTextNode("deleted", "New text")));
    else {
      const revision = (await owner.events()).find(({ seq }) => seq === deletion.seq - 1);
      const response = await owner.post("/restore", { revision: revision.canvasRevision });
      if (response.status === 202) await owner.decide((await owner.approvals())[0]);
    }
    const { nodes } = await waitForConvergence(owner, ownerTab, viewerTab);
    expect(nodes.find(({ id }) => id === "deleted").data.text).toBe(
      method === "PUT" ? "New text" : "SECRET-deleted-text 😀 SECRET-typed",
    );
  },
);

test("undoing a deletion that no viewer has received redacted keeps the undo of typing", async () => {
  const { owner, ownerTab } = await setUpSecrets();
  ownerTab.undo();
  await ownerTab.saved();
  ownerTab.undo();
  await waitForConvergence(owner, ownerTab);
  expect((await owner.node("deleted")).data.text).toBe("SECRET-deleted-text");
});

test("a redacted replica converges when a stock client deletes an override", async () => {
  const { server, owner, viewer } = await setUpSecrets();
  const viewerTab = await openTab(server, viewer);
  const stockClient = await connectStockClient(server, owner.token);
  stockClient.edits.delete("kept/data.title");
  stockClient.doc.getMap("texts").delete("retyped");
  await expect.poll(async () => (await owner.node("retyped")).data.text).toBe("SECRET-first-text");
  const { nodes } = await waitForConvergence(owner, viewerTab);
  expect(nodes[0].data.title).toBe("SECRET-first-title");
});

test("a promoted stock client edits without a reload, and stores no placeholder", async () => {
  const { server, owner, viewer, ownerTab } = await setUpSecrets();
  const client = await connectStockClient(server, viewer.token);
  const { data } = await owner.node("kept");
  await owner.put("/members/viewer", { role: "editor" });
  const storedNode = client.nodes.get("kept");
  client.nodes.set("kept", { ...storedNode, data: { ...storedNode.data, alt: "Added" } });
  await expect.poll(async () => (await owner.node("kept")).data).toEqual({ ...data, alt: "Added" });
  ownerTab.undo();
  const { nodes, edges } = await waitForConvergence(owner, ownerTab);
  expect(JSON.stringify([nodes, edges])).not.toContain("\\u001a");
  expect(edges).toMatchObject([{ label: "SECRET-detached-edge" }]);
  for (const node of nodes)
    await expect.poll(() => client.canvas.getStoredNode(node.id)?.data).toEqual(node.data);
  expect(client.canvas.edge("detached")).toMatchObject(edges[0]);
  expect(client.closeCodes).toEqual([]);
});

test("a demoted editor no longer receives writes into a deleted node", async () => {
  const { server, owner, editor } = await setUpSecrets();
  const socket = await recordSync(server, editor);
  const stockClient = await connectStockClient(server, owner.token);
  await owner.put("/members/editor", { role: "viewer" });
  const frameCount = socket.frames.length;
  stockClient.doc.transact(() => {
    stockClient.edits.set("deleted/data.title", "SECRET-late");
    stockClient.edits.set("kept/data.title", "MARKER");
  });
  await expect.poll(() => Buffer.concat(socket.frames).includes("MARKER")).toBe(true);
  socket.send(0, Y.encodeStateVector(new Y.Doc()));
  await expect.poll(() => socket.sync.filter(({ step }) => step === 1).length).toBe(2);
  expect(findSecrets(...socket.frames.slice(frameCount))).toEqual([]);
});
