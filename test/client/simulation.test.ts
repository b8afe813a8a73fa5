import "fake-indexeddb/auto";
import { connectAgent } from "@gesso/client-adapter";
import { IDBFactory } from "fake-indexeddb";
import * as prng from "lib0/prng";
import { expect, onTestFinished, test } from "vitest";
import { buildMediaItem } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { createTab, openTab, waitForConvergence } from "../support/tabs.ts";

const STEP_COUNT = 250;
const firstSeed = Number(process.env.SEED ?? 1);

test.each([firstSeed, firstSeed + 1])(
  "tabs and an agent converge, and no edit is lost (seed %i)",
  async (seed) => {
    globalThis.indexedDB = new IDBFactory();
    const { server, owner, editor, agent } = await createTestCanvas();
    const random = prng.create(seed);
    const pickRandom = (items) => prng.oneOf(random, items);
    const createRandomPoint = () => ({
      x: prng.int32(random, 0, 5000),
      y: prng.int32(random, 0, 5000),
    });
    const clients = [];
    for (const user of [owner, owner, editor, editor]) {
      clients.push({ user, tab: await openTab(server, user, { offline: true }) });
    }
    const agentPeer = await connectAgent({
      url: server.url,
      canvasId: "board",
      token: agent.token,
    });
    onTestFinished(agentPeer.close);

    // A marker is a metadata key on "hero" that is never undone or deleted, so it must survive.
    const markerKeys = { written: [], saved: [] };
    const results = [];
    const getCreatedIds = (tab) => tab.nodeIds().filter((id) => id.startsWith("created"));
    const withRandomNode =
      (edit) =>
      ({ tab }) =>
        getCreatedIds(tab).length && edit(tab, pickRandom(getCreatedIds(tab)));
    const actions = {
      create: ({ tab }, step) =>
        tab.createNode({ id: `created ${step}`, type: "text", position: createRandomPoint() }),
      drag: withRandomNode((tab, id) => {
        const drag = tab.startDrag();
        drag.update([{ id, position: createRandomPoint() }]);
        drag.drop();
      }),
      type: withRandomNode((tab, id) =>
        tab.text(id).set(prng.word(random) + tab.text(id).get().slice(1)),
      ),
      link: withRandomNode((tab, id) => tab.connect("hero", id)),
      restack: withRandomNode((tab, id) => pickRandom([tab.bringToFront, tab.sendToBack])(id)),
      delete: withRandomNode((tab, id) => tab.deleteNodes(id)),
      undo: ({ tab }) => tab.undo(),
      redo: ({ tab }) => tab.redo(),
      mark({ tab }, step) {
        const key = `mark ${step}`;
        tab.edit((edits) => edits.updateData("hero", { metadata: { [key]: true } }), {
          undoable: false,
        });
        markerKeys.written.push(key);
        tab.saved().then(
          () => markerKeys.saved.push(key),
          () => {},
        );
      },
      disconnect: ({ tab }) => tab.disconnect(),
      reconnect: ({ tab }) => tab.reconnect(),
      async reload(client) {
        await client.tab.close();
        client.tab = createTab(server, client.user, { offline: true });
        if (prng.bool(random)) client.tab.disconnect();
        await client.tab.ready;
      },
      agent: (_, step) =>
        void results.push(
          agentPeer.apply({
            operation: "insert_beside",
            anchorNodeId: "hero",
            mediaItems: [buildMediaItem(`m${step}`)],
          }),
        ),
    };
    const assertOnServer = async (keys) => {
      const expectedKeys = [...keys];
      expect(Object.keys((await owner.node("hero")).data.metadata ?? {})).toEqual(
        expect.arrayContaining(expectedKeys),
      );
    };

    const executedActions = new Set();
    for (let step = 1; step <= STEP_COUNT; step++) {
      const [name, client] = [
        pickRandom([...Object.keys(actions), "create", "mark"]),
        pickRandom(clients),
      ];
      if ((await actions[name](client, step)) !== 0) executedActions.add(name);
      expect(client.tab.nodes()).toEqual(client.tab.model.nodes());
      expect(client.tab.edges()).toEqual(client.tab.model.edges());
      if (step % 100 === 0) await server.restart();
      if (step % 5 === 0) await assertOnServer(markerKeys.saved);
    }

    expect([...executedActions].sort()).toEqual(Object.keys(actions).sort());
    expect(markerKeys.saved.length).toBeGreaterThan(0);
    const createdIds = (await Promise.all(results)).flatMap(({ createdNodeIds }) => createdNodeIds);
    const tabs = clients.map(({ tab }) => tab);
    for (const tab of tabs) tab.reconnect();
    const canvasData = await waitForConvergence(owner, ...tabs);
    await expect.poll(() => agentPeer.toCanvasData()).toEqual(canvasData);
    await assertOnServer(markerKeys.written);
    const agentNodes = canvasData.nodes.filter(({ data }) => data.metadata?.generatedByAgent);
    expect(agentNodes.map(({ id }) => id).sort()).toEqual(createdIds.sort());
  },
);
