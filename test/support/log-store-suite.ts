import { describe, expect, test } from "vitest";
import {
  applyEventToRecord,
  createInitialRecord,
} from "../../packages/server/src/events/canvas-record.ts";
import { chainEvent, EMPTY_LOG_HEAD } from "../../packages/server/src/events/hash-chain.ts";
import { Commit } from "../../packages/server/src/rooms/commit.ts";
import { scanEvents } from "../../packages/server/src/storage/scan.ts";

let clock = Date.now();

export async function createCanvasLog(store, id, { tenant, owner = "owner" } = {}) {
  const detail = { id, tenant, title: "", owner };
  const event = chainEvent(EMPTY_LOG_HEAD, { kind: "created", person: owner, detail }, ++clock);
  const record = createInitialRecord(event);
  return (await store.createCanvas(record, event)) ? record : undefined;
}

/** Commits `events` after any missed events. `transformBatch` can alter or drop the batch. */
export async function appendTestEvents(
  store,
  cachedRecord,
  events,
  transformBatch = (batch) => batch,
) {
  let commit;
  await store.commit(cachedRecord, async (missedEvents, log) => {
    commit = new Commit(missedEvents.reduce(applyEventToRecord, cachedRecord), log);
    for (const event of events) commit.appendEvent(event);
    return transformBatch(commit.toAppendBatch());
  });
  return commit;
}

export const createEditEvent = (...nodeIds) => ({
  kind: "edit",
  person: "owner",
  detail: {},
  nodeIds,
  update: Buffer.from([0, 255, 92, 34, nodeIds.length]),
});
const createMemberEvent = (user, role) => ({
  kind: "member",
  person: "owner",
  detail: { user, role },
});
const createOperationEvent = (operationId, state, extraDetail = {}) => ({
  kind: "approval_closed",
  person: "editor",
  agent: "assistant",
  operationId,
  detail: { digest: "d", state, ...extraDetail },
});
const createChunk = (byte) => ({
  update: Buffer.from([byte, 0]),
  stateVector: Buffer.from([byte]),
  checksum: 2 ** 32 - 1 - byte,
});

/** Creates canvas "a" with more than two spans of events. Events 7 and 4100 change node "rare". */
export async function writeLongLog(store) {
  const events = Array.from({ length: 4500 }, (_, index) =>
    createEditEvent([7, 4100].includes(index + 2) ? "rare" : "n"),
  );
  return (await appendTestEvents(store, await createCanvasLog(store, "a"), events)).record;
}

export async function findSequencesByNode(store, nodeId) {
  const { head } = await store.getCanvas("a");
  const events = await Array.fromAsync(
    scanEvents(store, "a", { after: 0, until: head.seq, nodeId }),
  );
  return events.map(({ seq }) => seq);
}

const QUERY_ALL = { after: 0, until: Number.MAX_SAFE_INTEGER, limit: 100 };

/** The conformance suite for `LogStore`. `openStore` must return a new, empty store. */
export function describeLogStore(name, openStore) {
  const setUpStore = async () => {
    const store = await openStore();
    const listSequences = async (query) =>
      (await store.listEvents("a", { ...QUERY_ALL, ...query })).map(({ seq }) => seq);
    return { store, listSequences, record: await createCanvasLog(store, "a") };
  };

  describe(`${name} as a log store`, () => {
    test("lets exactly one concurrent create succeed, and scopes ids by tenant", async () => {
      const store = await openStore();
      const createdRecords = await Promise.all(
        ["x", "y", "z"].map((owner) => createCanvasLog(store, "a", { owner })),
      );
      expect(createdRecords.filter(Boolean)).toEqual([await store.getCanvas("a")]);
      expect(await createCanvasLog(store, "a", { tenant: "t" })).toEqual(
        await store.getCanvas("t/a"),
      );
      expect(await store.getCanvas("b")).toBeUndefined();
    });

    test("round-trips events exactly, including special characters and key order", async () => {
      const { store, record } = await setUpStore();
      const edgeCaseDetail = { zz: "\0 \ud83d 漢 😀 \\ \" ' $1 NULL {}", a: [1e21, 0.1], "": null };
      const commit = await appendTestEvents(store, record, [
        createOperationEvent("NULL", "expired", edgeCaseDetail),
        createEditEvent("\0", "é"),
      ]);
      const storedEvents = await store.listEvents("a", {
        ...QUERY_ALL,
        after: 1,
        withUpdates: true,
      });
      expect(storedEvents).toEqual(commit.events);
      expect(JSON.stringify(storedEvents[0].detail)).toBe(JSON.stringify(commit.events[0].detail));
      expect(await store.getCanvas("a")).toEqual(commit.record);
      const [eventWithoutUpdate] = await store.listEvents("a", { ...QUERY_ALL, after: 2 });
      expect(eventWithoutUpdate).toMatchObject({ update: undefined, changesContent: true });
      const [header] = await store.listEvents("a", { ...QUERY_ALL, after: 1, omitDetails: true });
      expect(header).toEqual({ ...commit.events[0], detail: {} });
    });

    test("finds a node's events in a long log, after compaction and after recreation", async () => {
      const { store, record } = await setUpStore();
      const findSequences = async (nodeId, query) => {
        const events = scanEvents(store, "a", { after: 0, until: 6500, nodeId, ...query });
        return (await Array.fromAsync(events)).map(({ seq }) => seq);
      };
      const createEvents = (rareSequences) =>
        Array.from({ length: 6499 }, (_, index) =>
          rareSequences.includes(index + 2) ? createEditEvent("n", "\0r") : createEditEvent("n"),
        );
      const { record: longRecord, events } = await appendTestEvents(
        store,
        record,
        createEvents([2000, 2001, 6000, 6400]),
      );
      expect(await findSequences("\0r")).toEqual([2000, 2001, 6000, 6400]);
      expect(await findSequences("\0r", { after: 2000, until: 6399, backwards: true })).toEqual([
        6000, 2001,
      ]);

      const checkpoint = { ...events[2998], kind: "checkpoint", nodeIds: ["n", "\0r", "old"] };
      await appendTestEvents(store, longRecord, [createEditEvent("n")], (batch) => ({
        ...batch,
        checkpoint,
      }));
      expect(await findSequences("old")).toEqual([3000]);
      expect(await findSequences("\0r")).toEqual([3000, 6000, 6400]);

      await store.deleteCanvas("a");
      await appendTestEvents(store, await createCanvasLog(store, "a"), createEvents([5]));
      expect(await findSequences("\0r")).toEqual([5]);
    });

    test("finds events by range, direction, actor, operation and node", async () => {
      const { store, record, listSequences } = await setUpStore();
      const events = [
        createEditEvent('x","n'),
        createOperationEvent("op", "expired"),
        createEditEvent("n", "m"),
        createEditEvent("n1"),
        createEditEvent("n"),
      ];
      await appendTestEvents(store, record, events);
      await appendTestEvents(store, await createCanvasLog(store, "other"), events);
      expect(await listSequences({ after: 2, until: 5 })).toEqual([3, 4, 5]);
      expect(await listSequences({ backwards: true, limit: 2 })).toEqual([6, 5]);
      for (const query of [{ actor: "editor" }, { actor: "assistant" }, { operationId: "op" }])
        expect(await listSequences(query)).toEqual([3]);
      expect(await listSequences({ nodeId: "n" })).toEqual([4, 6]);
      expect(await listSequences({ nodeId: "n", limit: 1 })).toEqual([4]);
      for (const field of ["actor", "operationId", "nodeId"])
        for (const text of ["o\0p", "' OR ''='", "%"])
          expect(await listSequences({ [field]: text })).toEqual([]);
      expect((await store.listChangedNodeIds("a", { after: 2, until: 6 })).sort()).toEqual([
        "m",
        "n",
        "n1",
      ]);
      expect(await store.listUpdates("a", { after: 2, until: 4 })).toEqual([
        { seq: 4, update: events[2].update },
      ]);
    });

    test("stores only the latest row for each operation id", async () => {
      const { store, record } = await setUpStore();
      const firstCommit = await appendTestEvents(store, record, [
        createOperationEvent("b", "expired"),
        createOperationEvent("B", "expired"),
      ]);
      await appendTestEvents(store, firstCommit.record, [
        createOperationEvent("b", "cancelled"),
        createOperationEvent("a", "expired"),
      ]);
      expect(await store.getOperation("a", "b")).toEqual({
        operationId: "b",
        digest: "d",
        state: "cancelled",
      });
      expect(await store.getOperation("a", "c\0")).toBeUndefined();
      const listIds = async (...page) =>
        (await store.listOperations("a", ...page)).map((row) => row.operationId);
      expect([await listIds("", 2), await listIds("a", 2)]).toEqual([["B", "a"], ["b"]]);
    });

    test("rolls back a failed commit, and accepts the next one", async () => {
      const { store, record, listSequences } = await setUpStore();
      const duplicateFirstEvent = (batch) => ({
        ...batch,
        events: [...batch.events, batch.events[0]],
      });
      const events = [createOperationEvent("op", "expired"), createMemberEvent("viewer", "viewer")];
      await expect(appendTestEvents(store, record, events, duplicateFirstEvent)).rejects.toThrow();
      await expect(store.commit(record, () => Promise.reject(new Error("no")))).rejects.toThrow(
        "no",
      );
      expect([await store.getCanvas("a"), await store.getOperation("a", "op")]).toEqual([
        record,
        undefined,
      ]);
      await appendTestEvents(store, record, [createEditEvent("n")]);
      expect(await listSequences()).toEqual([1, 2]);
    });

    test("lists canvases by tenant and member, in pages", async () => {
      const { store, record } = await setUpStore();
      for (const id of ["_c", "B", "b"]) await createCanvasLog(store, id, { owner: "editor" });
      await createCanvasLog(store, "a", { tenant: "t" });
      const listKeys = async (query) =>
        (await store.listCanvases({ limit: 10, ...query })).map(({ key }) => key);
      expect(await listKeys()).toEqual(["B", "_c", "a", "b", "t/a"]);
      expect(await listKeys({ within: {}, after: "B", limit: 2 })).toEqual(["_c", "a"]);
      expect(await listKeys({ within: { tenant: "t", user: "owner" } })).toEqual(["t/a"]);
      const sharedCommit = await appendTestEvents(store, record, [
        createMemberEvent("viewer", "viewer"),
      ]);
      expect(await listKeys({ within: { user: "viewer" } })).toEqual(["a"]);
      await appendTestEvents(store, sharedCommit.record, [createMemberEvent("viewer", null)]);
      expect(await listKeys({ within: { user: "viewer" } })).toEqual([]);
      expect(await listKeys({ within: { user: "owner" } })).toEqual(["a"]);
    });

    test("lists each of a tenant's canvases once in the change feed, by last change", async () => {
      const { store, record } = await setUpStore();
      for (const id of ["b", "c"]) await createCanvasLog(store, id);
      await createCanvasLog(store, "d", { tenant: "t" });
      const readFeed = (after, limit = 10) => store.readChangeFeed(undefined, after, limit);
      const formatEntries = (entries) =>
        entries.map(({ canvasId, record }) => (record ? canvasId : `-${canvasId}`));
      const firstPage = await readFeed(undefined, 2);
      expect(formatEntries(firstPage)).toEqual(["a", "b"]);
      await store.deleteCanvas("b");
      await appendTestEvents(store, record, [createEditEvent("n")]);
      const secondPage = await readFeed(firstPage[1].cursor);
      expect(formatEntries(secondPage)).toEqual(["c", "-b", "a"]);
      expect(await readFeed(secondPage[2].cursor)).toEqual([]);
      await expect(readFeed("nonsense")).rejects.toMatchObject({ code: "invalid_input" });
    });

    test("skips no change after a feed cursor from an earlier store", async () => {
      const [store, previous] = [await openStore(), await setUpStore()];
      await appendTestEvents(previous.store, previous.record, [createEditEvent()]);
      const [{ cursor }] = await previous.store.readChangeFeed(undefined, undefined, 9);
      await new Promise((resolve) => setTimeout(resolve, 5));
      await createCanvasLog(store, "a");
      expect(await store.readChangeFeed(undefined, cursor, 9)).toMatchObject([{ canvasId: "a" }]);
    });

    test("skips no change in the feed during concurrent commits", async () => {
      const store = await openStore();
      const headSeqById = new Map();
      let cursor;
      const readNextPage = async () => {
        const entries = await store.readChangeFeed(undefined, cursor, 3);
        for (const entry of entries) headSeqById.set(entry.canvasId, entry.record.head.seq);
        cursor = entries.at(-1)?.cursor ?? cursor;
        return entries.length;
      };
      const ids = Array.from({ length: 60 }, (_, i) => `c${i}`);
      let isWriting = true;
      const writers = Promise.all(
        ids.map(async (id) =>
          appendTestEvents(store, await createCanvasLog(store, id), [createEditEvent()]),
        ),
      );
      void writers.finally(() => {
        isWriting = false;
      });
      while (isWriting) await readNextPage().then(() => new Promise(setImmediate));
      while (await readNextPage());
      expect(headSeqById).toEqual(new Map(ids.map((id) => [id, 2])));
    });

    test("stores snapshots, and finds the latest up to a sequence number", async () => {
      const { store, record } = await setUpStore();
      const laterRecord = (
        await appendTestEvents(store, record, [createEditEvent(), createEditEvent()])
      ).record;
      const chunks = [1, 2, 3, 4, 5, 6].map(createChunk);
      await store.saveSnapshot(record, [createChunk(9)]);
      await store.saveSnapshot(laterRecord, chunks);
      expect(await store.getLatestSnapshot("a", 0)).toBeUndefined();
      expect(await store.getLatestSnapshot("a", 2)).toEqual({ seq: 1, chunkCount: 1 });
      expect(await store.getLatestSnapshot("a", 3)).toEqual({ seq: 3, chunkCount: 6 });
      expect([
        await store.getSnapshotChunk("a", 3, 5),
        await store.getSnapshotChunk("a", 3, 6),
      ]).toEqual([chunks[5], undefined]);
    });

    test("replaces old events and snapshots with a checkpoint, and keeps operation rows", async () => {
      const { store, record, listSequences } = await setUpStore();
      await store.saveSnapshot(record, [createChunk(1)]);
      const oldCommit = await appendTestEvents(store, record, [
        createOperationEvent("op", "expired"),
        createEditEvent("n"),
        createEditEvent("m"),
      ]);
      const checkpoint = { ...oldCommit.events[1], kind: "checkpoint" };
      await appendTestEvents(store, oldCommit.record, [createEditEvent()], (batch) => ({
        ...batch,
        checkpoint,
      }));
      expect(await listSequences()).toEqual([3, 4, 5]);
      expect((await store.listEvents("a", QUERY_ALL))[0].kind).toBe("checkpoint");
      expect([
        await store.getLatestSnapshot("a", 5),
        await store.getSnapshotChunk("a", 1, 0),
      ]).toEqual([undefined, undefined]);
      expect(await store.getOperation("a", "op")).toBeDefined();
    });

    test("deletes all data of a canvas, and isolates a recreated one from stale writes", async () => {
      const { store, record, listSequences } = await setUpStore();
      const staleRecord = (
        await appendTestEvents(store, record, [
          createOperationEvent("op", "expired"),
          createMemberEvent("viewer", "viewer"),
        ])
      ).record;
      await store.saveSnapshot(staleRecord, [createChunk(1)]);
      await store.deleteCanvas("a");
      expect([await store.getCanvas("a"), await listSequences()]).toEqual([undefined, []]);
      expect(await store.listDeletedCanvases()).toEqual([{ tenant: "", id: "a" }]);
      const recreatedRecord = await createCanvasLog(store, "a");
      await expect(appendTestEvents(store, staleRecord, [createEditEvent()])).rejects.toMatchObject(
        {
          code: "not_found",
        },
      );
      await store.saveSnapshot(staleRecord, [createChunk(2)]);
      expect([
        await store.getCanvas("a"),
        await listSequences(),
        await store.listDeletedCanvases(),
      ]).toEqual([recreatedRecord, [1], []]);
      expect([
        await store.getLatestSnapshot("a", 9),
        await store.getSnapshotChunk("a", 3, 0),
      ]).toEqual([undefined, undefined]);
      expect(await store.getOperation("a", "op")).toBeUndefined();
      expect(await store.listCanvases({ within: { user: "viewer" }, limit: 9 })).toEqual([]);
    });
  });
}
