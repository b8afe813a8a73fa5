import { join } from "node:path";
import { createClient } from "@gesso/client-adapter";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { runCli } from "../support/process.ts";
import { buildPlan, buildStarterCanvas } from "../support/samples.ts";
import { createTempDirectory, createTestCanvas } from "../support/server.ts";
import { openTab } from "../support/tabs.ts";

const EXPORT_FORMATS = ["canvasdata", "jsoncanvas", "svg", "png"];

async function setUpCanvas() {
  const context = await createTestCanvas();
  const { server, owner } = context;
  const tab = await openTab(server, owner);
  return {
    ...context,
    tab,
    api: createClient({ url: server.url, token: owner.token }).canvas("board"),
    /** Runs `edit` on the tab's document, and returns the resulting revision. */
    async editDocument(edit) {
      tab.doc.transact(() => edit(tab.doc));
      await tab.saved();
      return owner.revision();
    },
    fetchExportHeader: async (format) =>
      (
        await fetch(`${server.url}/api/canvas/board/export?format=${format}`, {
          headers: { authorization: `Bearer ${owner.token}` },
        })
      ).headers.get("gesso-skipped-roots"),
  };
}

/** `earlier` has content only at `revision`, `later` only now, and `both` at both. */
async function setUpChangedRoots() {
  const context = await setUpCanvas();
  const revision = await context.editDocument((doc) => {
    doc.getArray("earlier").push([1]);
    doc.getMap("both").set("key", "before");
  });
  context.tab.renameNode("hero", "Renamed");
  await context.editDocument((doc) => {
    doc.getArray("earlier").delete(0);
    doc.getMap("both").set("key", "after");
    doc.getText("later").insert(0, "text");
  });
  return { ...context, revision, expected: { count: 3, names: ["both", "earlier", "later"] } };
}

test("a restore reports the roots of both revisions in a dry run, its result and a replay", async () => {
  const { server, owner, api, tab, revision, expected, editDocument } = await setUpChangedRoots();
  expect(await api.restore(revision, { dryRun: true })).toMatchObject({ skippedRoots: expected });
  const restoreOnce = () => api.restore(revision, { operationId: "restore" });
  expect(await restoreOnce()).toMatchObject({ replayed: false, skippedRoots: expected });
  await expect.poll(() => tab.node("hero").data.title).toBe("hero");
  expect(tab.doc.getMap("both").get("key")).toBe("after");

  await editDocument((doc) => doc.getMap("newest").set("key", 1));
  await server.restart();
  expect((await owner.post("/restore", { revision, operationId: "restore" })).data).toMatchObject({
    replayed: true,
    skippedRoots: expected,
  });
});

test("an approved restore reports the roots to the approver and to the agent", async () => {
  const { server, owner, agent, revision, expected } = await setUpChangedRoots();
  const agentApi = createClient({ url: server.url, token: agent.token }).canvas("board");
  const { operationId } = await agentApi.restore(revision);
  const { data } = await owner.decide((await owner.approvals())[0]);
  expect(data.results).toMatchObject([{ skippedRoots: expected }]);
  expect(await agentApi.outcome(operationId)).toMatchObject({ skippedRoots: expected });
});

test("a read, a diff and an import report the roots that they skip", async () => {
  const { api, revision, expected } = await setUpChangedRoots();
  const currentRoots = { count: 2, names: ["both", "later"] };
  expect((await api.read()).skippedRoots).toEqual(currentRoots);
  expect((await api.read({ revision })).skippedRoots.names).toEqual(["both", "earlier"]);
  expect((await api.diff({ from: revision })).skippedRoots).toEqual(expected);
  const file = JSON.stringify(buildStarterCanvas());
  for (const dryRun of [true, false])
    expect((await api.importFile(file, { dryRun })).skippedRoots).toEqual(currentRoots);
});

test("every export format reports the roots, over HTTP, in the client and in the CLI", async () => {
  const { server, owner, api, fetchExportHeader } = await setUpChangedRoots();
  const expected = { count: 2, names: ["both", "later"] };
  for (const format of EXPORT_FORMATS)
    expect(JSON.parse(await fetchExportHeader(format))).toEqual(expected);
  expect((await api.exportFile("jsoncanvas")).skippedRoots).toEqual(expected);
  expect((await api.picture()).skippedRoots).toEqual(expected);

  const env = { GESSO_URL: server.url, GESSO_TOKEN: owner.token };
  const directory = createTempDirectory();
  const warning = 'skips 2 custom Yjs roots of the canvas: "both", "later".';
  for (const command of [
    ["export", "board", "--out", join(directory, "board.svg")],
    ["export", "board", "--out", join(directory, "board.json")],
    ["import", join(directory, "board.json"), "--canvas", "board", "--replace"],
  ]) {
    expect(await runCli(command, env)).toMatchObject({
      code: 0,
      stderr: `warning: the ${command[0]} ${warning}\n`,
    });
  }
});

test("the engine's own roots and emptied custom roots are not reported", async () => {
  const { owner, agent, api, tab, editDocument, fetchExportHeader } = await setUpCanvas();
  const revision = await owner.revision();
  await agent.propose(buildPlan("create_text_node", { text: "New" }));
  tab.text("caption").set("Typed");
  tab.setNote("hero", "A note");
  tab.annotate("hero", { type: "text-note", text: "Here" });
  tab.connect("hero", "caption");
  await editDocument((doc) => {
    doc.getMap("map").set("key", new Y.Map());
    doc.getText("text").insert(0, "text", { bold: true });
    doc.getXmlFragment("xml").push([new Y.XmlElement("p")]);
  });
  expect((await api.read()).skippedRoots.names).toEqual(["map", "text", "xml"]);
  await editDocument((doc) => {
    doc.getMap("map").clear();
    doc.getText("text").delete(0, 4);
    doc.getXmlFragment("xml").delete(0);
  });
  expect(await fetchExportHeader("canvasdata")).toBeNull();
  expect(await api.read()).not.toHaveProperty("skippedRoots");
  expect(await api.diff({ from: revision })).not.toHaveProperty("skippedRoots");
  expect(await api.restore(revision)).not.toHaveProperty("skippedRoots");
});

test("names with any characters are returned unchanged", async () => {
  const { api, editDocument } = await setUpCanvas();
  const names = ["", "\0\x7f", '", \\', "__proto__", "a\r\nSet-Cookie: b", "评论 😀"];
  const revision = await editDocument((doc) => {
    for (const name of names) doc.getMap(name).set("key", 1);
  });
  expect((await api.exportFile("canvasdata")).skippedRoots).toEqual({ count: 6, names });
  expect((await api.restore(revision)).skippedRoots).toEqual({ count: 6, names });
});

test("the list is bounded in the number and the length of its names", async () => {
  const { editDocument, fetchExportHeader } = await setUpCanvas();
  await editDocument((doc) => {
    for (let index = 0; index < 500; index++) doc.getMap("😀".repeat(500) + index).set("key", 1);
  });
  const header = await fetchExportHeader("svg");
  expect(JSON.parse(header)).toEqual({ count: 500, names: Array(10).fill(`${"😀".repeat(19)}…`) });
  expect(header.length).toBeLessThan(2560);
});
