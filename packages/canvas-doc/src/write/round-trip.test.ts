import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { irregularCanvasArbitrary } from "../../../../test/support/canvas-arbitraries.ts";
import { applyDraftEdit, getCanvasData } from "../../../../test/support/replicas.ts";
import { buildTextNode } from "../../../../test/support/samples.ts";
import {
  loadCanvasData,
  putCanvasDataIncrementally,
  runToCompletion,
  undoChanges,
} from "../index.ts";

const numRuns = Number(process.env.RUNS ?? 250);
const historyArbitrary = fc.array(irregularCanvasArbitrary, { minLength: 2, maxLength: 5 });

/** The changes pass through JSON, as they do in the log. */
const applyEdit = (doc, edit) => JSON.parse(JSON.stringify(applyDraftEdit(doc, edit)));
const putCanvas = (doc, data) =>
  applyEdit(doc, (draft) => runToCompletion(putCanvasDataIncrementally(draft, data)));
const undoAll = (doc, changes) =>
  applyEdit(doc, (draft) => expect(undoChanges(draft, changes)).toEqual([]));
const expectContent = (doc, data) => expect(getCanvasData(doc)).toEqual(data);

test("a loaded canvas reads exactly, after any history and on every replica", async () => {
  await fc.assert(
    fc.property(historyArbitrary, (history) => {
      const [doc, replica] = [new Y.Doc(), new Y.Doc()];
      doc.on("update", (update) => Y.applyUpdate(replica, update));
      for (const data of history) {
        expectContent(loadCanvasData(data, doc), data);
        expectContent(replica, data);
        expect(putCanvas(doc, data)).toEqual([]);
      }
      const newReplica = new Y.Doc();
      Y.applyUpdate(newReplica, Y.encodeStateAsUpdate(doc));
      expectContent(newReplica, history.at(-1));
    }),
    { numRuns },
  );
});

test("undo and redo step through every earlier canvas", async () => {
  await fc.assert(
    fc.property(historyArbitrary, (history) => {
      const doc = loadCanvasData(history[0]);
      const undoStack = history.slice(1).map((data) => putCanvas(doc, data));
      const redoStack = [];
      for (const data of history.toReversed().slice(1)) {
        redoStack.push(undoAll(doc, undoStack.pop()));
        expectContent(doc, data);
      }
      for (const data of history.slice(1)) {
        undoAll(doc, redoStack.pop());
        expectContent(doc, data);
      }
    }),
    { numRuns },
  );
});

const isPlainObject = (value) => !Array.isArray(value) && Object(value) === value;
const getOwn = (object, key) =>
  isPlainObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;

/** Checks that `actual` has each edit from `written` to `later`. Examples below cover list items. */
function expectLaterEdits(written, later, actual) {
  if (isDeepStrictEqual(written, later)) return;
  if (Array.isArray(later) && Array.isArray(written)) return;
  if (Array.isArray(later)) {
    const getKey = (item) => getOwn(item, "id") ?? item;
    expect(actual.map(getKey)).toEqual(expect.arrayContaining(later.map(getKey)));
  } else if (!isPlainObject(later)) expect(actual).toEqual(later);
  else {
    for (const key of Object.keys({ ...(isPlainObject(written) && written), ...later })) {
      const values = [written, later, actual].map((object) => getOwn(object, key));
      // These two disappear with their last child, so an absent one is an empty one.
      const isImplicit = key === "metadata" || key === "annotations";
      if (isImplicit && Object(values[0]) === values[0] && values[1] === undefined)
        values[1] = Array.isArray(values[0]) ? [] : {};
      expectLaterEdits(...values);
    }
  }
}

test("undo keeps all later edits", async () => {
  const nodeArbitrary = irregularCanvasArbitrary
    .filter(({ nodes }) => nodes.length > 0)
    .map(({ nodes }) => ({ ...nodes[0], id: "a" }));
  await fc.assert(
    fc.property(nodeArbitrary, nodeArbitrary, nodeArbitrary, (original, written, later) => {
      const doc = loadCanvasData({ nodes: [original] });
      const changes = putCanvas(doc, { nodes: [written], edges: [] });
      putCanvas(doc, { nodes: [later], edges: [] });
      applyEdit(doc, (draft) => undoChanges(draft, changes));
      expectLaterEdits(written, later, getCanvasData(doc).nodes[0]);
    }),
    { numRuns },
  );
});

test.each([
  {
    name: "another key",
    states: [{ p: { a: 1, b: 1 } }, { p: { a: 2, b: 1 } }, { p: { a: 2, b: 3 } }],
    expected: { p: { a: 1, b: 3 } },
  },
  {
    name: "the same key",
    states: [{ p: { a: 1, b: 1 } }, { p: { a: 2, b: 2 } }, { p: { a: 3, b: 2 } }],
    expected: { p: { a: 3, b: 1 } },
    skippedFields: ["data.p.a"],
  },
  {
    name: "a null",
    states: [{ a: null, b: 1 }, { b: null }, { b: null, c: null }],
    expected: { a: null, b: 1, c: null },
  },
  {
    name: "a key of an added object",
    states: [{}, { p: { a: 1 } }, { p: { a: 1, b: 2 } }],
    expected: { p: { b: 2 } },
  },
  {
    name: "the parent of a removed key, by replacing it",
    states: [{ p: { a: 1 } }, { p: {} }, { p: 5 }],
    expected: { p: 5 },
    skippedFields: ["data.p.a"],
  },
  {
    name: "the parent of a removed key, by removing it",
    states: [{ p: { a: 1, b: 1 } }, { p: { b: 1 } }, {}],
    expected: {},
    skippedFields: ["data.p.a"],
  },
  {
    name: "other strings of a set",
    states: [{ s: ["a", "b", "c"] }, { s: ["a", "c", "d"] }, { s: ["c", "d", "e"] }],
    expected: { s: ["b", "c", "e"] },
  },
  {
    name: "an added item",
    states: [{ l: [] }, { l: [{ id: "a" }, { id: "b" }] }, { l: [{ id: "a", n: 1 }, { id: "b" }] }],
    expected: { l: [{ id: "a", n: 1 }] },
    skippedFields: ["data.l.%@a"],
  },
])("undo after a later edit of $name", ({ states, expected, skippedFields = [] }) => {
  const [original, written, later] = states.map((data) => ({
    nodes: [{ ...buildTextNode("a"), data }],
    edges: [],
  }));
  const doc = loadCanvasData(original);
  const changes = putCanvas(doc, written);
  putCanvas(doc, later);
  applyEdit(doc, (draft) =>
    expect(undoChanges(draft, changes).map(({ field }) => field)).toEqual(skippedFields),
  );
  expect(getCanvasData(doc).nodes[0].data).toEqual(expected);
});

test("undo reverts a parent with its position, and an edge's end with its handle, or neither", () => {
  const buildCanvas = (placement, end, label) => ({
    nodes: [buildTextNode("p"), buildTextNode("q"), { ...buildTextNode("a"), ...placement }],
    edges: [{ id: "e", source: "a", ...end, label }],
  });
  const position = { x: 5, y: 5 };
  const doc = loadCanvasData(buildCanvas({}, { target: "p" }, "First"));
  const end = { target: "q", targetHandle: "in" };
  const changes = putCanvas(doc, buildCanvas({ parentId: "p", position }, end, "Second"));
  const later = [
    { parentId: "q", position },
    { ...end, targetHandle: "top" },
  ];
  putCanvas(doc, buildCanvas(...later, "Second"));
  applyEdit(doc, (draft) =>
    expect(undoChanges(draft, changes).map(({ id, field }) => `${id}/${field}`)).toEqual(
      expect.arrayContaining(["a/parentId", "e/targetHandle"]),
    ),
  );
  expectContent(doc, buildCanvas(...later, "First"));
});
