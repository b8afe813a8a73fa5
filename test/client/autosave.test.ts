import { createAutosave, createClient } from "@gesso/client-adapter";
import { expect, test } from "vitest";
import { buildTextNode } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { openTab } from "../support/tabs.ts";

/** Creates a host that autosaves, and a live tab. `host.onResponse` runs before it gets a response. */
async function createHost() {
  const nodes = [{ ...buildTextNode("a"), data: { text: "one" } }];
  const { server, owner, editor } = await createTestCanvas({ canvasData: { nodes } });
  const base = await owner.read();
  const host = { state: base.canvasData, conflicts: [], requestCount: 0, onResponse() {} };
  const fetchResponse = async (url, init) => {
    const response = await fetch(url, init);
    host.requestCount++;
    await host.onResponse();
    return response;
  };
  const options = { url: server.url, token: owner.token, fetch: fetchResponse, retries: 0 };
  const save = createAutosave(createClient(options).canvas("board"), {
    base,
    getCanvasData: () => host.state,
    setCanvasData: (canvasData) => (host.state = canvasData),
    onConflict: (conflict) => host.conflicts.push(conflict),
  });
  const tab = await openTab(server, editor);
  const editInTab = (data) => {
    tab.updateData("a", data);
    return tab.saved();
  };
  const getData = () => host.state.nodes[0].data;
  return { host, save, editInTab, getData, readData: async () => (await owner.node("a")).data };
}

test("keeps others' edits, and those that the host makes while a request is in flight", async () => {
  const { host, save, editInTab, getData, readData } = await createHost();
  await editInTab({ text: "zero one", title: "Theirs" });
  getData().text += " two";
  host.onResponse = () => (getData().text += " three");
  await save();
  expect(getData()).toEqual({ text: "zero one two three", title: "Theirs" });
  host.onResponse = () => {};
  await save();
  expect(await readData()).toEqual({ text: "zero one two three", title: "Theirs" });
  expect(host).toMatchObject({ conflicts: [], requestCount: 2 });
});

test("keeps the host's selection and viewport", async () => {
  const { host, save, editInTab } = await createHost();
  await editInTab({ title: "Theirs" });
  const viewport = { x: 1, y: 2, zoom: 3 };
  host.state = { nodes: [{ ...host.state.nodes[0], selected: true }], viewport };
  await save();
  expect(host.state).toMatchObject({
    nodes: [{ selected: true, data: { title: "Theirs" } }],
    viewport,
  });
});

test("reports the edits that lost, including one made while the request was in flight", async () => {
  const { host, save, editInTab, getData } = await createHost();
  await editInTab({ title: "Theirs", color: "red" });
  getData().title = "Mine";
  host.onResponse = () => (getData().color = "blue");
  await save();
  expect(getData()).toMatchObject({ title: "Theirs", color: "red" });
  expect(host.conflicts).toEqual([
    { nodeId: "a", path: "data.title", lostValue: "Mine", currentValue: "Theirs" },
    { nodeId: "a", path: "data.color", lostValue: "blue", currentValue: "red" },
  ]);
});

test("does not repeat an insertion if the host types on after a lost response", async () => {
  const { host, save, getData, readData } = await createHost();
  getData().text += " two";
  host.onResponse = () => Promise.reject(new TypeError("fetch failed"));
  await expect(save()).rejects.toMatchObject({ code: "unavailable" });
  host.onResponse = () => {};
  getData().text += " three";
  await save();
  expect(await readData()).toEqual({ text: "one two three" });
});

test("recovers once the host has fixed content that the server rejected", async () => {
  const { save, getData, readData } = await createHost();
  getData().title = "x".repeat(2 ** 20 + 1);
  await expect(save()).rejects.toMatchObject({ code: "too_large" });
  getData().title = "Short";
  await save();
  expect(await readData()).toMatchObject({ title: "Short" });
});

test("calls during a request share the next one", async () => {
  const { host, save, getData, readData } = await createHost();
  const laterSaves = [];
  host.onResponse = () => {
    host.onResponse = () => {};
    for (const word of [" two", " three"]) {
      getData().text += word;
      laterSaves.push(save());
    }
  };
  await save();
  await Promise.all(laterSaves);
  expect(await readData()).toEqual({ text: "one two three" });
  expect(host.requestCount).toBe(2);
});
