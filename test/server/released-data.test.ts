import { scanCanvases, verifyLog } from "@gesso/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fetchFullHistory } from "../support/canvas-history.ts";
import { openReleasedCanvas, releasedHistories } from "../support/released-data.ts";
import { openTab } from "../support/tabs.ts";

const omitLocalState = ({ selected: _s, dragging: _d, measured: _m, ...item }) => item;

/** Returns what the released server read, without the fields that are now local state. */
const toExpectedData = ({ nodes, edges, ...otherFields }) => ({
  ...otherFields,
  nodes: nodes.map(omitLocalState),
  edges: edges.map(omitLocalState),
});

const getExpectedRevisions = (canvasId) =>
  releasedHistories[canvasId].revisions.map((content) => ({
    ...content,
    canvasData: toExpectedData(content.canvasData),
  }));

/** Ignores the stacking order, which a restore expresses with new indexes. */
const indexById = ({ nodes, edges }) =>
  Object.fromEntries([...nodes, ...edges].map(({ stackIndex: _, ...item }) => [item.id, item]));

async function expectValidLogs({ store }) {
  const results = await Array.fromAsync(scanCanvases(store), (record) => verifyLog(store, record));
  expect(results.map(({ fault }) => fault)).toEqual(Array(4).fill(undefined));
}

/** Sets the clock to a time at which the fixture's approvals have not expired. */
function useFixtureTime() {
  vi.setSystemTime(new Date(releasedHistories.approvals.events.at(-1).at));
  onTestFinished(() => vi.useRealTimers());
}

describe.each(Object.keys(releasedHistories))("the canvas %s of release 0.1.0", (canvasId) => {
  const revisions = getExpectedRevisions(canvasId);

  test("reads as it did at every revision, and verifies", async () => {
    useFixtureTime();
    const { server, owner } = await openReleasedCanvas(canvasId);
    expect(await fetchFullHistory(owner)).toEqual({ ...releasedHistories[canvasId], revisions });
    const tab = await openTab(server, owner, { canvasId });
    expect(tab.toCanvasData()).toEqual(revisions.at(-1).canvasData);
    await expectValidLogs(server);
  });

  test("is restored to each revision, in both directions", async () => {
    const { server, owner } = await openReleasedCanvas(canvasId);
    for (const { canvasRevision, canvasData } of [...revisions.toReversed(), ...revisions]) {
      expect(await owner.post("/restore", { revision: canvasRevision })).toMatchObject({
        status: 200,
      });
      const { canvasData: restoredData } = await owner.read();
      expect(indexById(restoredData)).toEqual(indexById(canvasData));
      expect(restoredData.nodes.map(({ id }) => id)).toEqual(canvasData.nodes.map(({ id }) => id));
    }
    await expectValidLogs(server);
  });
});

describe("operations that release 0.1.0 logged", () => {
  const revisions = getExpectedRevisions("operations");
  const planEvents = releasedHistories.operations.events.filter(({ kind }) => kind === "plan");

  test("are reverted one by one, each to the revision before it", async () => {
    const { server, owner } = await openReleasedCanvas("operations");
    expect(planEvents).toHaveLength(12);
    for (const { operationId, canvasRevision } of planEvents.toReversed()) {
      const { data, error } = await owner.post(`/operations/${operationId}/revert`);
      expect(error ?? data.notReverted, operationId).toEqual([]);
      const index = revisions.findIndex((content) => content.canvasRevision === canvasRevision);
      expect(indexById((await owner.read()).canvasData), operationId).toEqual(
        indexById(revisions[index - 1].canvasData),
      );
    }
    await expectValidLogs(server);
  });

  test("are reverted without losing later edits of other keys of the same values", async () => {
    const { server, owner } = await openReleasedCanvas("operations");
    const tab = await openTab(server, owner, { canvasId: "operations" });
    const { params, tags } = tab.node("params").data;
    tab.updateData("params", { params: { ...params, cfg: 12 }, tags: [...tags, "c"] });
    tab.updateData("reset", { caption: "Later" });
    await tab.saved();
    for (const { operationId } of planEvents.slice(0, 2))
      expect((await owner.post(`/operations/${operationId}/revert`)).data.notReverted).toEqual([]);
    expect((await owner.node("params")).data).toMatchObject({
      params: { steps: 20, cfg: 12 },
      tags: ["a", "c"],
    });
    expect((await owner.node("reset")).data).toMatchObject({
      title: "Renamed",
      error: "Timeout",
      caption: "Later",
    });
  });
});

test.each([
  ["plain", { data: { url: "https://example.com/replacement.png", note: "Check the sky" } }],
  ["typed", { data: { text: "Winter sale" } }],
  ["child", undefined],
])("a pending approval of release 0.1.0 for the node %s is applied", async (nodeId, expected) => {
  useFixtureTime();
  const { owner } = await openReleasedCanvas("approvals");
  const approval = (await owner.approvals()).find(({ operationId }) => operationId === nodeId);
  const { data, error } = await owner.decide(approval);
  expect(error ?? data.state).toBe("verified");
  expect({ node: await owner.node(nodeId) }).toMatchObject({ node: expected });
});
