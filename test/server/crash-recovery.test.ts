import { expect, test } from "vitest";
import { runCli, startServerProcess } from "../support/process.ts";
import { buildImageNode, buildMediaItem } from "../support/samples.ts";
import { createTempDirectory, seedCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

test("an agent's plan reaches live clients, survives SIGKILL, and is not applied twice", async () => {
  const directory = createTempDirectory();
  const firstServer = await startServerProcess(directory);
  const { owner, editor, agent } = await seedCanvas(firstServer, { nodes: [], edges: [] });
  const [ownerClient, editorClient] = [
    await connectStockClient(firstServer, owner.token),
    await connectStockClient(firstServer, editor.token),
  ];

  ownerClient.nodes.set("hero", buildImageNode("hero"));
  await expect.poll(() => editorClient.nodes.has("hero")).toBe(true);
  editorClient.edits.set("hero/data.title", "Renamed");
  await expect.poll(() => ownerClient.canvas.node("hero").data.title).toBe("Renamed");

  const request = {
    version: 1,
    operationId: "op_1",
    operation: "append_revision",
    projectId: "board",
    baseCanvasRevision: await agent.revision(),
    sourceNodeIds: ["hero"],
    anchorNodeId: "hero",
    placement: "right",
    preserveOriginal: true,
    mediaItems: [buildMediaItem("media_1")],
  };
  const response = await agent.propose(request);
  expect(response).toMatchObject({ status: 200, data: { replayed: false } });
  const createdId = response.data.createdNodeIdsByMediaItemId.media_1;
  for (const client of [ownerClient, editorClient]) {
    await expect.poll(() => client.nodes.get(createdId)?.position).toEqual({ x: 440, y: 0 });
    expect(client.canvas.edges()).toMatchObject([
      { source: "hero", target: createdId, type: "reference" },
    ]);
  }

  const canvasBeforeCrash = await owner.read();
  // Disconnect before the crash, so that no client can resend data that the server lost.
  for (const client of [ownerClient, editorClient]) client.provider.destroy();
  await firstServer.stop("SIGKILL");
  await startServerProcess(directory, { port: firstServer.port });

  expect(await owner.read()).toEqual(canvasBeforeCrash);
  expect((await agent.propose(request)).data).toEqual({ ...response.data, replayed: true });
  expect(await owner.read()).toEqual(canvasBeforeCrash);
  expect(await runCli(["verify", "--data", directory])).toMatchObject({ code: 0 });
});

test("SIGKILL during a stream of edits loses no edit that a peer received", async () => {
  const directory = createTempDirectory();
  let server = await startServerProcess(directory);
  const { owner, editor } = await seedCanvas(server);
  for (let round = 0; round < 3; round++) {
    const [writer, observer] = [
      await connectStockClient(server, owner.token),
      await connectStockClient(server, editor.token),
    ];
    const initialNodeCount = observer.nodes.size;
    let writeCount = 0;
    const writeTimer = setInterval(() => {
      for (let i = 0; i < 5; i++)
        writer.nodes.set(`r${round}-${++writeCount}`, buildImageNode("x"));
    }, 1);
    await expect.poll(() => observer.nodes.size).toBeGreaterThan(initialNodeCount + 200);
    await server.stop("SIGKILL");
    await expect.poll(() => observer.provider.wsconnected).toBe(false);
    clearInterval(writeTimer);
    for (const client of [writer, observer]) client.provider.destroy();

    server = await startServerProcess(directory, { port: server.port });
    const storedIds = new Set((await owner.nodes()).map((node) => node.id));
    expect([...observer.nodes.keys()].filter((id) => !storedIds.has(id))).toEqual([]);
  }
  expect(await runCli(["verify", "--data", directory])).toMatchObject({ code: 0 });
});
