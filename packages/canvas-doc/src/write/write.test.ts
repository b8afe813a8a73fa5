import { describe, expect, test } from "vitest";
import * as Y from "yjs";
import {
  applyDraftEdit,
  cloneDoc,
  createReplicaPair,
  getCanvasData,
  syncDocs,
} from "../../../../test/support/replicas.ts";
import { buildImageNode, buildStarterCanvas } from "../../../../test/support/samples.ts";
import { ensureSharedText, loadCanvasData, readCanvas, TEXT_FIELD, undoChanges } from "../index.ts";

const readNode = (doc, id) => readCanvas(doc).node(id);

describe("value validation", () => {
  test.each([
    [
      "a __proto__ key",
      JSON.parse('{"a": {"__proto__": 1}}'),
      /data\.extra\.a\.__proto__ is a reserved key/,
    ],
    ["a number that is not finite", [1, Number.NaN], /data\.extra\[1\] must be a finite number/],
    ["a Date", new Date(), /must be plain JSON/],
    ["an inline image", "x".repeat(2_000_000), /exceeds the limit of 1048576/],
  ])("rejects %s, and writes nothing", (_, value, message) => {
    const doc = loadCanvasData(buildStarterCanvas());
    const before = Y.encodeStateAsUpdate(doc);
    const writeFields = (draft) => {
      draft.setField("hero", "data.title", "Changed");
      draft.setField("hero", "data.extra", value);
    };
    expect(() => applyDraftEdit(doc, writeFields)).toThrow(message);
    expect(Y.encodeStateAsUpdate(doc)).toEqual(before);
  });

  test("replaces a lone surrogate and copies the caller's object, so replicas stay identical", () => {
    const doc = loadCanvasData(buildStarterCanvas());
    const node = buildImageNode("new", 0, 0, { title: "🙂".slice(0, 1) });
    applyDraftEdit(doc, (draft) => draft.createNode(node));
    node.position.x = 999;
    expect(readNode(doc, "new")).toMatchObject({ position: { x: 0 }, data: { title: "\uFFFD" } });
    expect(getCanvasData(cloneDoc(doc))).toEqual(getCanvasData(doc));
  });

  test("preserves a key named constructor at any depth", () => {
    const doc = loadCanvasData({ nodes: [{ ...buildImageNode("a"), constructor: "top" }] });
    applyDraftEdit(doc, (draft) => draft.setField("a", "data.extra", { constructor: 1 }));
    expect(JSON.stringify(readNode(cloneDoc(doc), "a"))).toMatch(
      /"extra":{"constructor":1}.*"constructor":"top"/,
    );
  });

  test("createNode ignores the id of an existing or deleted node", () => {
    const doc = loadCanvasData(buildStarterCanvas());
    applyDraftEdit(doc, (draft) => draft.deleteNode("caption"));
    const createExistingNodes = (draft) =>
      ["hero", "caption"].map((id) => draft.createNode(buildImageNode(id, 7)));
    expect(applyDraftEdit(doc, createExistingNodes)).toEqual([]);
  });
});

describe("text", () => {
  const typeText = (doc, index, content) =>
    ensureSharedText(readCanvas(doc), "caption").insert(index, content);

  test("concurrent first edits on two replicas are both preserved", () => {
    for (let trial = 0; trial < 50; trial++) {
      const [a, b] = createReplicaPair();
      typeText(a, 0, "Big ");
      typeText(b, 11, " now");
      syncDocs(a, b);
      expect([a, b].map((doc) => readNode(doc, "caption").data.text)).toEqual(
        Array(2).fill("Big Summer sale now"),
      );
    }
  });

  test("concurrent first edits are preserved when the initial texts differ", () => {
    const [a, b] = createReplicaPair();
    applyDraftEdit(b, (draft) => draft.setField("caption", TEXT_FIELD, "Winter"));
    typeText(a, 0, "[a]");
    typeText(b, 0, "[b]");
    syncDocs(a, b);
    expect(readNode(a, "caption").data.text).toMatch(/\[a\].*\[b\]|\[b\].*\[a\]/);
    expect(getCanvasData(a)).toEqual(getCanvasData(b));
  });

  test("setting data.text on a shared text merges with concurrent typing", () => {
    const [a, b] = createReplicaPair();
    typeText(a, 0, "🙂");
    syncDocs(a, b);
    typeText(a, 0, "> ");
    applyDraftEdit(b, (draft) => draft.setField("caption", TEXT_FIELD, "🙃Summer deal"));
    syncDocs(a, b);
    expect(readNode(b, "caption").data.text.replace("> ", "")).toBe("🙃Summer deal");
    expect(readNode(b, "caption").data.text).toContain("> ");
  });

  test("a shared text can be recreated after it was removed", () => {
    const doc = loadCanvasData(buildStarterCanvas());
    for (const round of [1, 2]) {
      typeText(doc, 0, `round ${round}`);
      expect(readNode(cloneDoc(doc), "caption").data.text).toMatch(`round ${round}`);
      applyDraftEdit(doc, (draft) => draft.setField("caption", TEXT_FIELD, null));
      expect(readNode(doc, "caption").data).toEqual({});
    }
  });
});

describe("undo", () => {
  const moveHero = (doc, x) =>
    applyDraftEdit(doc, (draft) => draft.setField("hero", "position", { x, y: 0 }));

  test("after concurrent moves, the winner's undo restores the position and the loser's is a no-op", () => {
    const [a, b] = createReplicaPair();
    moveHero(a, 100);
    syncDocs(a, b);
    const moves = [
      [a, moveHero(a, 1)],
      [b, moveHero(b, 2)],
    ];
    syncDocs(a, b);
    const [winner, loser] = readNode(a, "hero").position.x === 1 ? moves : moves.reverse();
    expect(applyDraftEdit(loser[0], (draft) => undoChanges(draft, loser[1]))).toEqual([]);
    applyDraftEdit(winner[0], (draft) => undoChanges(draft, winner[1]));
    syncDocs(a, b);
    expect([a, b].map((doc) => readNode(doc, "hero").position.x)).toEqual([100, 100]);
  });

  test("undoing a delete restores the node, including a concurrent rename", () => {
    const [a, b] = createReplicaPair();
    const deletion = applyDraftEdit(a, (draft) => draft.deleteNode("hero"));
    applyDraftEdit(b, (draft) => draft.setField("hero", "data.title", "Renamed"));
    syncDocs(a, b);
    applyDraftEdit(a, (draft) => undoChanges(draft, deletion));
    syncDocs(a, b);
    expect(getCanvasData(b).nodes[0]).toEqual(buildImageNode("hero", 0, 0, { title: "Renamed" }));
  });
});

test("setting the list of annotations replaces those that were added individually", () => {
  const doc = loadCanvasData(buildStarterCanvas());
  applyDraftEdit(doc, (draft) => draft.setAnnotation("hero", "a", { type: "box" }));
  applyDraftEdit(doc, (draft) => draft.setField("hero", "data.metadata.annotations", []));
  expect(readNode(doc, "hero").data.metadata).toEqual({ annotations: [] });
});
