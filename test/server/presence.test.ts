import { expect, test } from "vitest";
import { Awareness, removeAwarenessStates } from "y-protocols/awareness";
import * as Y from "yjs";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient, openRawSocket } from "../support/sockets.ts";

const getPresenceState = (client, observer) =>
  observer.awareness.getStates().get(client.doc.clientID);
const waitForPresence = (observer, client) =>
  expect.poll(() => getPresenceState(client, observer)).toBeDefined();

/** Resolves once everything that `sender` has sent so far has reached `receiver`. */
async function waitForDelivery(sender, receiver) {
  const cursor = { x: Math.random(), y: 0 };
  sender.awareness.setLocalStateField("cursor", cursor);
  await expect.poll(() => getPresenceState(sender, receiver)?.cursor).toEqual(cursor);
}

async function connectTwoClients() {
  const canvas = await createTestCanvas();
  const clientA = await connectStockClient(canvas.server, canvas.owner.token);
  const clientB = await connectStockClient(canvas.server, canvas.editor.token);
  await Promise.all([waitForDelivery(clientA, clientB), waitForDelivery(clientB, clientA)]);
  return { ...canvas, clientA, clientB };
}

test("stock clients regain each other's presence after a disconnect or restart, without a state change", async () => {
  const { server, clientA, clientB } = await connectTwoClients();
  for (const [count, disconnect] of [
    () => clientA.provider.ws.terminate(),
    server.restart,
  ].entries()) {
    await disconnect();
    await expect.poll(() => clientA.closeCodes.length).toBeGreaterThan(count);
    await clientA.waitForSync();
    await Promise.all([waitForPresence(clientA, clientB), waitForPresence(clientB, clientA)]);
  }
});

test("a client id that moves to a new socket outlives the old socket, and is removed with the new one", async () => {
  const { server, owner, clientA, clientB } = await connectTwoClients();
  const doc = Object.assign(new Y.Doc(), { clientID: clientA.doc.clientID });
  const newClient = await connectStockClient(server, owner.token, {
    doc,
    awareness: new Awareness(doc),
  });
  await waitForDelivery(newClient, clientB);
  clientA.provider.disconnect();
  await waitForDelivery(clientB, newClient);
  expect(getPresenceState(newClient, clientB).cursor).toEqual(
    newClient.awareness.getLocalState().cursor,
  );
  newClient.provider.disconnect();
  await expect.poll(() => getPresenceState(newClient, clientB)).toBeUndefined();
});

test("a client cannot remove another client's presence", async () => {
  const { server, viewer, clientA, clientB } = await connectTwoClients();
  const watcher = await connectStockClient(server, viewer.token);
  await waitForPresence(watcher, clientB);
  removeAwarenessStates(clientA.awareness, [clientB.doc.clientID], "a sibling tab");
  await waitForDelivery(clientA, watcher);
  expect(getPresenceState(clientB, watcher).identity).toEqual({ person: "editor" });
});

test("a cursor move echoed by 20 clients is broadcast only once", async () => {
  const { server, viewer, clientA, clientB } = await connectTwoClients();
  const clients = await Promise.all(
    Array.from({ length: 18 }, () => connectStockClient(server, viewer.token)),
  );
  const { frames } = await openRawSocket(server, viewer.token);
  clientA.awareness.setLocalStateField("mark", "one move");
  for (const client of clients)
    await expect.poll(() => getPresenceState(clientA, client)?.mark).toBe("one move");
  for (const client of clients) await waitForDelivery(client, clientB);
  const moveFrames = frames.filter((frame) => frame.includes("one move"));
  expect([moveFrames.length, clients.flatMap(({ closeCodes }) => closeCodes)]).toEqual([1, []]);
});
