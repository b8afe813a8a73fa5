import { bindTextInput, connectCanvas } from "@gesso/client-adapter";
import { expect, onTestFinished, test } from "vitest";
import { typeText } from "../support/dom.ts";
import { buildImageNode } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { createTab, editConcurrently, openTab, waitForConvergence } from "../support/tabs.ts";

const DATA = {
  prompt: "a cat",
  params: { negative: "a cat", steps: 20 },
  "en.US": "a cat",
  messages: [{ id: "m1", content: "a cat" }],
  tags: ["red"],
  points: [{ id: "p", label: "a" }, 1],
  error: null,
};

async function setUpTabs(options) {
  const canvasData = { nodes: [buildImageNode("hero", 0, 0, DATA)] };
  const { server, owner, editor } = await createTestCanvas({ canvasData });
  const tabs = [await openTab(server, owner, options), await openTab(server, editor, options)];
  const conflicts = [];
  for (const tab of tabs) tab.onConflict((conflict) => conflicts.push(conflict));
  return {
    server,
    owner,
    conflicts,
    tab: tabs[0],
    otherTab: tabs[1],
    syncTabs: () => waitForConvergence(owner, ...tabs),
    editOffline: (edit) => editConcurrently(owner, tabs, edit),
  };
}

test.each([["prompt"], ["params.negative"], [["en.US"]], ["messages.m1.content"]])(
  "the string at %j merges and is undone by character",
  async (path) => {
    const { tab, otherTab, editOffline, syncTabs, conflicts } = await setUpTabs();
    const [text, otherText] = [tab.text("hero", path), otherTab.text("hero", path)];
    const getIndex = text.mark(2);
    await editOffline(() => {
      text.set("a cats", 6);
      text.set("a cats!", 7);
      otherText.set("not a cat");
    });
    expect([text.get(), getIndex(), conflicts]).toEqual(["not a cats!", 6, []]);
    tab.undo();
    otherTab.undo();
    expect((await syncTabs()).nodes).toEqual([buildImageNode("hero", 0, 0, DATA)]);
  },
);

test("set without a caret keeps a peer's typing between two of its changes", async () => {
  const { tab, otherTab, editOffline } = await setUpTabs();
  tab.text("hero").set("one two three four");
  await editOffline(() => {
    tab.text("hero").set("ONE two three FOUR");
    otherTab.text("hero").set("one two and three four", 12);
  });
  expect(tab.node("hero").data.text).toBe("ONE two and three FOUR");
});

test.each([
  ["text(id, path)", {}, (tab) => tab.text("hero", "title")],
  ["addTextFields", {}, (tab) => tab.addTextFields(["title"])],
  ["the option textFields", { textFields: ["title"] }, () => {}],
])("%s names a field for edits and for plans", async (_, options, nameField) => {
  const { tab, otherTab, editOffline } = await setUpTabs(options);
  for (const canvas of [tab, otherTab]) nameField(canvas);
  await editOffline(() => {
    tab.updateData("hero", { title: "The hero" });
    otherTab.apply({ operation: "rename_node", sourceNodeIds: ["hero"], title: "hero image" });
  });
  expect(tab.node("hero").data.title).toBe("The hero image");
});

test("a text that was requested before the canvas loaded finds its list item", async () => {
  const { server, owner } = await setUpTabs();
  const tab = createTab(server, owner);
  const text = tab.text("hero", "messages.m1.content");
  await tab.ready;
  text.set(`${text.get()}!`);
  expect(tab.node("hero").data.messages).toEqual([{ id: "m1", content: "a cat!" }]);
});

test("typing into a removed field makes it exist, also once it is emptied again", async () => {
  const { tab } = await setUpTabs();
  const text = tab.text("hero", "prompt");
  tab.updateData("hero", { prompt: null });
  expect(tab.node("hero").data).not.toHaveProperty("prompt");
  text.set("x");
  text.set("");
  expect(tab.node("hero").data.prompt).toBe("");
});

test.each(["absent", "error", "note"])(
  "undo of typing restores the field %s exactly",
  async (path) => {
    const { tab } = await setUpTabs();
    const initialData = tab.node("hero").data;
    tab.text("hero", path).set("a");
    tab.text("hero", path).set("ab");
    const typedData = tab.node("hero").data;
    for (let round = 0; round < 2; round++) {
      tab.undo();
      expect(tab.node("hero").data).toEqual(initialData);
      tab.redo();
      expect(tab.node("hero").data[path]).toBe("ab");
      expect(tab.node("hero").data.metadata?.annotations.length).toBe(
        typedData.metadata?.annotations.length,
      );
    }
  },
);

test.each([
  ["params.steps", /data\.params\.steps .*must be a string.*number/],
  ["params", /data\.params .*must be a string.*object/],
  ["tags", /data\.tags .*must be a string.*array/],
  ["prompt.inner", /data\.prompt .*must be an object/],
  ["messages.m2.content", /data\.messages .*has no item with the id "m2"/],
  ["tags.red", /data\.tags .*has no item with the id "red"/],
  ["points.p.label", /data\.points .*unique ids/],
  ["__proto__.x", /not an editable field/],
  ["", /path must be a dotted path/],
  [[], /path must be a dotted path/],
])("typing at the path %j is rejected, and writes nothing", async (path, message) => {
  const { tab } = await setUpTabs();
  expect(() => tab.text("hero", path).set("x")).toThrow(
    expect.objectContaining({ code: "invalid_input", message: expect.stringMatching(message) }),
  );
  expect([tab.status.get().unsaved, tab.history.get().canUndo]).toEqual([false, false]);
});

test("an invalid textFields option is rejected", () => {
  const options = { url: "http://127.0.0.1:1", canvasId: "board", token: "", textFields: "prompt" };
  expect(() => connectCanvas(options)).toThrow(/textFields must be an array/);
});

test("notes that are typed concurrently merge, and have one annotation, as with setNote", async () => {
  const { tab, otherTab, editOffline, syncTabs, conflicts } = await setUpTabs();
  const field = document.createElement("textarea");
  onTestFinished(bindTextInput(tab, "hero", field, { path: "note" }));
  await editOffline(() => {
    for (const character of "Warm.") typeText(field, character);
    otherTab.text("hero", "note").set("Crop.");
  });
  expect(["Warm.Crop.", "Crop.Warm."]).toContain(field.value);
  expect(tab.node("hero").data).toMatchObject({
    note: field.value,
    metadata: { annotations: [{ id: "note:hero", type: "text-note", text: field.value }] },
  });
  expect(conflicts).toEqual([]);
  tab.undo();
  expect(tab.node("hero").data.metadata.annotations).toMatchObject([{ text: "Crop." }]);
  tab.text("hero", "note").set("");
  expect((await syncTabs()).nodes).toEqual([buildImageNode("hero", 0, 0, DATA)]);
  tab.undo();
  expect(tab.node("hero").data.metadata.annotations).toMatchObject([{ text: "Crop." }]);
});
