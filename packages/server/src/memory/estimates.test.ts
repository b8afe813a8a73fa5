import { expect, test } from "vitest";
import * as Y from "yjs";
import { getCanvasMemory } from "./canvas-memory.ts";
import { scanUpdate } from "./scan-update.ts";

function writeAllContentTypes(doc: Y.Doc): void {
  const map = doc.getMap("map");
  map.set("any", { list: [1, 1.5, 1e100, 2n, null, undefined, true, "é", new Uint8Array(3)] });
  map.set("binary", new Uint8Array(5));
  map.set("subdocument", new Y.Doc());
  map.set("element", new Y.XmlElement("p"));
  map.set("list", new Y.Array<number>()).push([1, 2, 3]);
  map.set("deleted", new Y.Map([["key", 1]]));
  map.delete("deleted");
  const text = doc.getText("text");
  text.insert(0, "abcdef", { bold: true });
  text.insertEmbed(2, { image: "a" });
  text.delete(4, 1);
}

test("scans every content type up to the update's last byte", () => {
  const doc = new Y.Doc();
  writeAllContentTypes(doc);
  const update = Y.encodeStateAsUpdate(doc);
  const bytes = scanUpdate(update, Infinity);
  expect(() => scanUpdate(update, bytes - 1)).toThrow("canvasMemoryBytes");
  for (let length = 0; length < update.length; length++)
    expect(() => scanUpdate(update.slice(0, length), Infinity)).toThrow();
});

test("tracks the same estimate across edits as a reload computes", () => {
  const doc = new Y.Doc();
  getCanvasMemory(doc);
  writeAllContentTypes(doc);
  doc.transact(() => writeAllContentTypes(doc));
  const reloadedDoc = new Y.Doc();
  Y.applyUpdate(reloadedDoc, Y.encodeStateAsUpdate(doc));
  expect(getCanvasMemory(doc)).toBe(getCanvasMemory(reloadedDoc));
});
