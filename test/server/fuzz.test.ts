import { readCanvas, toCanvasData } from "@gesso/canvas-doc";
import { encodeNoticeFrame } from "@gesso/protocol";
import { compactLog, verifyLog } from "@gesso/server";
import * as encoding from "lib0/encoding";
import * as prng from "lib0/prng";
import { pino } from "pino";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { encodeUpdate, UpdateWriter } from "../../packages/server/src/yjs/update-writer.ts";
import { buildImageNode, buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import {
  captureUpdate,
  connectStockClient,
  encodeTestSyncFrame,
  openRawSocket,
} from "../support/sockets.ts";

/** Set the environment variable ROUNDS for a longer run, and SEED for different inputs. */
const ROUND_COUNT = Number(process.env.ROUNDS ?? 300);
const options = { timeout: 60_000 + ROUND_COUNT * 100 };

async function setUpFuzzer() {
  const random = prng.create(Number(process.env.SEED ?? 1));
  const loggedErrors = [];
  const logger = pino({ level: "warn" }, { write: (line) => loggedErrors.push(JSON.parse(line)) });
  const canvas = await createTestCanvas({ logger });
  const randomInt = (max) => prng.int32(random, 0, max);
  const pickRandom = (list) => list[randomInt(list.length - 1)];
  function mutateBytes(bytes) {
    const mutated = [...bytes];
    for (let remainingCount = 1 + randomInt(2); remainingCount; remainingCount--) {
      const index = randomInt(mutated.length);
      const insertedBytes = pickRandom([
        [],
        [0],
        [1],
        [randomInt(255)],
        [mutated[index] ^ (1 << randomInt(7))],
        [255, 255, 255, 255, 15],
      ]);
      mutated.splice(index, pickRandom([0, 1, 1, 1, 1, 1, 4, 1000]), ...insertedBytes);
    }
    return Uint8Array.from(mutated);
  }
  return { ...canvas, loggedErrors, randomInt, pickRandom, mutateBytes };
}

/** After a restart from the log and from a snapshot, the canvas accepts a plan, syncs and verifies. */
async function expectCanvasReopens({ server, owner, agent }) {
  for (const fromSnapshot of [false, true]) {
    await server.restart();
    expect(
      (await agent.propose(buildPlan("create_text_node", { text: "Still here" }))).status,
    ).toBe(200);
    const { canvasData, canvasRevision } = await owner.read();
    const client = await connectStockClient(server, owner.token);
    const syncedData = JSON.parse(JSON.stringify(toCanvasData(readCanvas(client.doc), Date.now())));
    expect(syncedData).toEqual(canvasData);
    client.provider.destroy();
    expect(
      (await verifyLog(server.store, await server.store.getCanvas("board"))).fault,
    ).toBeUndefined();
    if (fromSnapshot) return;
    for (const approval of await owner.approvals()) await owner.decide(approval, "reject");
    await server.restart();
    await compactLog(server.store, "board", canvasRevision, "operator");
  }
}

/** Sends `frames` on a new socket. Returns the close code, or "open" if the server kept it open. */
async function sendFrames({ server, editor }, frames) {
  const { socket, sync, closed } = await openRawSocket(server, editor.token);
  for (const frame of frames) socket.send(frame);
  const pongReceived = new Promise((resolve) => socket.once("pong", () => resolve("open")).ping());
  await Promise.race([closed, pongReceived]);
  // This request is queued behind the frames, so its response means that they were processed.
  await editor.get("/approvals");
  socket.close(1000);
  sync.length = 0;
  const code = await closed;
  return code === 1000 ? "open" : code;
}

const edgeCaseValues = [
  null,
  true,
  -0,
  1e308,
  -1,
  "",
  "\0",
  "\ud83d",
  "hero",
  "__proto__",
  [],
  [[]],
  {},
  { x: "1" },
  { constructor: 1 },
];

function applyRandomEdit({ randomInt, pickRandom }, doc) {
  const root = doc.getMap(
    pickRandom(["nodes", "edits", "edges", "texts", "annotations", "receipts", "settings"]),
  );
  const key = pickRandom([
    "hero",
    "caption",
    `n${randomInt(9)}`,
    "hero/position",
    "hero/data.title",
    "hero/%",
    "viewport",
  ]);
  const currentValue = root.get(key);
  if (currentValue instanceof Y.Text && randomInt(2))
    return pickRandom([
      () => currentValue.insert(randomInt(currentValue.length), "é😀", { bold: true }),
      () => currentValue.insertEmbed(0, { a: 1 }),
      () => currentValue.delete(0, Math.min(currentValue.length, 2)),
    ])();
  if (!randomInt(5)) return root.delete(key);
  const valueFactories = [
    () => buildImageNode(key),
    () => pickRandom(edgeCaseValues.slice(0, -1)),
    () => new Y.Text("typed"),
    () => Y.Array.from([1, new Y.Map()]),
    () => Uint8Array.of(1, 2),
    () => new Y.XmlElement("p"),
    () => new Y.Doc({ guid: "sub" }),
  ];
  root.set(key, pickRandom(valueFactories)());
}

function createCorruptUpdate(fuzzer, doc) {
  const update = captureUpdate(doc, () => {
    doc.getMap("nodes").set(`n${fuzzer.randomInt(9)}`, buildImageNode("x"));
    for (let remainingCount = fuzzer.randomInt(3); remainingCount; remainingCount--)
      applyRandomEdit(fuzzer, doc);
  });
  return fuzzer.randomInt(3) ? fuzzer.mutateBytes(update) : update;
}

/** Creates a decodable update whose items have arbitrary origins and parents, unlike any from Yjs. */
function createMalformedItemUpdate({ randomInt, pickRandom }, doc) {
  const structs = [...doc.store.clients.values()].flat();
  const pickId = () => {
    const { id, length } = pickRandom(structs);
    return Y.createID(id.client, id.clock + randomInt(length - 1));
  };
  const pickIdOrNull = () => (randomInt(1) ? pickId() : null);
  const contentFactories = [
    () => new Y.ContentAny([buildImageNode("x"), 2].slice(randomInt(1))),
    () => new Y.ContentString("a😀"),
    () => new Y.ContentDeleted(1 + randomInt(2)),
    () => new Y.ContentType(pickRandom([new Y.Map(), new Y.Text()])),
  ];
  const writer = new UpdateWriter();
  for (let remainingCount = 1 + randomInt(2), clock = 0; remainingCount; remainingCount--) {
    const id = Y.createID(doc.clientID, clock);
    const itemArguments = [
      null,
      pickIdOrNull(),
      null,
      pickIdOrNull(),
      pickRandom(["nodes", "texts", pickId()]),
      pickRandom([null, "hero", "n1"]),
    ];
    const struct = randomInt(9)
      ? new Y.Item(id, ...itemArguments, pickRandom(contentFactories)())
      : new Y.GC(id, 2);
    writer.writeStruct(struct, clock);
    structs.push(struct);
    clock += struct.length;
  }
  const [deletes, { client, clock }] = [Y.createDeleteSet(), pickId()];
  if (!randomInt(3)) deletes.clients.set(client, [{ clock, len: randomInt(2) }]);
  return encodeUpdate(writer.finish(), deletes);
}

test("no frame crashes or hangs the server", options, async () => {
  const fuzzer = await setUpFuzzer();
  const presence = encoding.encode((encoder) => {
    const entry = Buffer.from([1, 7, 1, 18, ...Buffer.from('{"cursor":{"x":1}}')]);
    encoding.writeVarUint(encoder, 1);
    encoding.writeVarUint8Array(encoder, entry);
  });
  const state = Y.encodeStateVector(new Map([[5, 9]]));
  const validInputs = [
    presence,
    encodeTestSyncFrame(0, state),
    encodeTestSyncFrame(1, Uint8Array.of(0, 0)),
    Uint8Array.of(3),
    encodeNoticeFrame({ type: "flush", id: 1 }),
  ];
  const observer = await connectStockClient(fuzzer.server, fuzzer.viewer.token);
  const outcomes = new Set();
  for (let round = 0; round < ROUND_COUNT; round++)
    outcomes.add(
      await sendFrames(fuzzer, [
        fuzzer.pickRandom(validInputs),
        fuzzer.mutateBytes(fuzzer.pickRandom(validInputs)),
      ]),
    );
  expect([outcomes, observer.closeCodes, fuzzer.loggedErrors]).toEqual([
    new Set(["open", 4400]),
    [],
    [],
  ]);
  await expectCanvasReopens(fuzzer);
});

test.each([
  ["corrupt bytes", createCorruptUpdate],
  ["malformed items", createMalformedItemUpdate],
])("no update with %s prevents the canvas from reloading", options, async (_, createUpdate) => {
  const fuzzer = await setUpFuzzer();
  const observer = await connectStockClient(fuzzer.server, fuzzer.viewer.token, {
    maxBackoffTime: 20,
  });
  const outcomes = new Set();
  for (let round = 0; round < ROUND_COUNT; round++) {
    const doc = new Y.Doc();
    Y.applyUpdate(doc, Y.encodeStateAsUpdate(observer.doc));
    doc.clientID = 1000 + round;
    outcomes.add(
      await sendFrames(fuzzer, [
        encodeTestSyncFrame(fuzzer.pickRandom([1, 2]), createUpdate(fuzzer, doc)),
      ]),
    );
  }
  expect(outcomes).toContain("open");
  expect((await fuzzer.owner.events()).length).toBeGreaterThan(Math.min(ROUND_COUNT / 5, 999));
  expect(fuzzer.loggedErrors.map(({ err }) => err.stack)).toEqual([]);
  const { canvasData } = await fuzzer.owner.read();
  await expect
    .poll(() => JSON.parse(JSON.stringify(toCanvasData(observer.canvas, Date.now()))))
    .toEqual(canvasData);
  await expectCanvasReopens(fuzzer);
});

test(
  "every mutated plan is applied, left pending or rejected with a message",
  options,
  async () => {
    const fuzzer = await setUpFuzzer();
    const { randomInt, pickRandom, owner } = fuzzer;
    const withSources = (...sourceNodeIds) => ({ sourceNodeIds });
    const mediaItems = [buildMediaItem("m", { width: 4, height: 3 })];
    const validInputs = {
      append_revision: {
        ...withSources("hero"),
        mediaItems,
        placement: "below",
        metadata: { prompt: "p" },
      },
      fill_slot: { targetSlotId: "frame", mediaItems },
      create_text_node: { text: "t", targetPosition: { x: 0, y: 0 } },
      create_slot: { slotType: "image", size: { width: 9, height: 9 } },
      update_slot: { targetSlotId: "frame", status: "generating" },
      update_text: { ...withSources("caption"), text: "t", evidence: { targetSource: "named" } },
      add_annotation: {
        ...withSources("hero"),
        annotation: { type: "point", x: 0.5, y: 0.5, text: "t" },
      },
      link_nodes: withSources("hero", "caption"),
      move_nodes: { ...withSources("hero"), positions: { hero: { x: 1, y: 1 } } },
      adjust_image: { ...withSources("hero"), adjustments: { brightness: 1 } },
      replace_node_media: {
        ...withSources("hero"),
        mediaItems,
        baseCanvasUpdatedAt: "2020-01-01T00:00:00Z",
      },
    };
    function corruptValue(value) {
      if (typeof value !== "object" || !value || !randomInt(6))
        return pickRandom([...edgeCaseValues, undefined, "x".repeat(3000)]);
      const key = randomInt(9)
        ? pickRandom(Object.keys(value))
        : pickRandom(["__proto__", "constructor", "data"]);
      return Array.isArray(value)
        ? [...value.slice(randomInt(1)), corruptValue(value[0])]
        : { ...value, [key]: corruptValue(value[key]) };
    }
    const statuses = new Set();
    for (let round = 0; round < ROUND_COUNT; round++) {
      const validPlan = buildPlan(...pickRandom(Object.entries(validInputs)));
      const { status, error, data } = await fuzzer.agent.propose(
        randomInt(4) ? corruptValue(validPlan) : validPlan,
      );
      statuses.add(status);
      expect(status, JSON.stringify(fuzzer.loggedErrors)).toBeLessThan(500);
      if (status >= 400)
        expect(error).toMatchObject({ message: expect.any(String), retryable: false });
      if (data?.approval)
        expect((await owner.decide((await owner.approvals())[0])).status).toBe(200);
    }
    expect([...statuses]).toEqual(expect.arrayContaining([200, 202, 400]));
    await expectCanvasReopens(fuzzer);
  },
);
