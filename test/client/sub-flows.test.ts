import { getNodeRect } from "@gesso/canvas-doc";
import { previewChanges } from "@gesso/client-adapter";
import { describe, expect, test } from "vitest";
import { getAbsolutePositions } from "../support/replicas.ts";
import { buildFlowNode, buildSubFlowCanvas } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { openTab, waitForConvergence } from "../support/tabs.ts";

async function setUpTab(canvasData = buildSubFlowCanvas()) {
  const fixture = await createTestCanvas({ canvasData });
  return { ...fixture, tab: await openTab(fixture.server, fixture.owner) };
}

describe("moving", () => {
  test("moveNode carries a group's contents, as one undo step", async () => {
    const { tab } = await setUpTab();
    const originalPositions = getAbsolutePositions(tab);
    tab.moveNode("group", { x: 0, y: 100 });
    expect(getAbsolutePositions(tab)).toMatchObject({ child: [20, 140], loose: [200, 140] });
    tab.undo();
    expect(getAbsolutePositions(tab)).toEqual(originalPositions);
  });

  test("both sides see the contents move during a drag, and return after a cancel", async () => {
    const { tab, server, owner, editor } = await setUpTab();
    const peer = await openTab(server, editor);
    const getDraggedXs = (canvas) =>
      canvas.nodes().map((node) => getNodeRect({ ...node, ...canvas.dragOf(node.id) }).x);
    let notificationCount = 0;
    peer.subscribeToDrag("child", () => notificationCount++);
    for (const endDrag of ["cancel", "drop"]) {
      await expect.poll(() => getDraggedXs(peer)).toEqual([1000, 1020, 1200, 0]);
      const drag = tab.startDrag();
      for (const x of [-50, 3000]) drag.update([{ id: "group", position: { x, y: -50 } }]);
      expect(getDraggedXs(tab)).toEqual([3000, 3020, 3200, 0]);
      await expect.poll(() => getDraggedXs(peer)).toEqual([3000, 3020, 3200, 0]);
      drag[endDrag]();
    }
    await waitForConvergence(owner, tab, peer);
    await expect.poll(() => peer.dragOf("child")).toBeUndefined();
    expect(getDraggedXs(peer)).toEqual([3000, 3020, 3200, 0]);
    expect(notificationCount).toBeGreaterThanOrEqual(4);
  });

  test("a dragged child follows a concurrent move of its parent", async () => {
    const { tab } = await setUpTab();
    tab.startDrag().update([{ id: "child", position: { x: 1, y: 2 } }]);
    tab.moveNode("group", { x: 100, y: 200 });
    expect(tab.dragOf("child").positionAbsolute).toEqual({ x: 101, y: 202 });
  });

  test("previewChanges has absolute bounds, and includes carried children", async () => {
    const { tab } = await setUpTab();
    const previewMove = (positions) =>
      tab.api
        .apply({ operation: "move_nodes", positions }, { dryRun: true })
        .then(({ changes }) => previewChanges(tab.model, changes))
        .then((previews) => previews.map(({ node, effect, rect }) => [node.id, effect, rect.x]));
    expect(await previewMove({ child: { x: 1050, y: 700 } })).toEqual([["child", "move", 1050]]);
    expect(await previewMove({ group: { x: 3000, y: 0 } })).toEqual([
      ["group", "move", 3000],
      ["loose", "move", 3200],
      ["child", "move", 3020],
    ]);
  });
});

describe("setParent", () => {
  test("keeps the absolute position, and stacks the node above its parent", async () => {
    const { tab } = await setUpTab();
    const originalData = tab.toCanvasData();
    const originalPositions = getAbsolutePositions(tab);
    tab.setParent("group", "outside");
    expect(tab.nodeIds()).toEqual(["loose", "outside", "group", "child"]);
    tab.setParent("child", null);
    tab.setParent("loose", "group");
    expect(getAbsolutePositions(tab)).toEqual(originalPositions);
    expect(tab.node("loose")).toMatchObject({ parentId: "group", position: { x: 200, y: 40 } });
    expect(tab.node("child")).not.toHaveProperty("extent");
    for (let step = 0; step < 3; step++) tab.undo();
    expect(tab.toCanvasData()).toEqual(originalData);
  });

  test("rejects a cycle and a missing parent", async () => {
    const { tab } = await setUpTab();
    for (const parentId of ["group", "child"])
      expect(() => tab.setParent("group", parentId)).toThrow(/parentId must not be node "group"/);
    expect(() => tab.setParent("group", "absent")).toThrow(/"absent" does not exist/);
  });
});

test("createNode needs no type or size, and centers a child without a position", async () => {
  const { tab } = await setUpTab();
  const id = tab.createNode({ parentId: "group", width: 60, height: 20, selected: true });
  expect(tab.node(id)).toMatchObject({
    type: "default",
    size: { width: 60, height: 20 },
    position: { x: 170, y: 140 },
  });
  expect(tab.node(id)).not.toHaveProperty("selected");
});

test("no stacking call puts a child below its parent", async () => {
  const { tab } = await setUpTab();
  for (const [restack, expectedIds] of [
    [() => tab.bringToFront("group"), ["loose", "outside", "group", "child"]],
    [() => tab.sendToBack("child"), ["loose", "outside", "group", "child"]],
    [() => tab.sendToBack("group"), ["group", "loose", "outside", "child"]],
    [() => tab.sendToBack("child"), ["group", "child", "loose", "outside"]],
    [
      () => tab.reorder(["child", "outside", "group", "loose"]),
      ["outside", "group", "child", "loose"],
    ],
    [() => tab.reorder(["child", "outside"]), ["outside", "group", "child", "loose"]],
  ]) {
    restack();
    expect(tab.nodeIds()).toEqual(expectedIds);
  }
});

describe("copy and paste", () => {
  test.each(["parentId", "parentNode"])(
    "a pasted child has the pasted parent as %s",
    async (key) => {
      const { tab } = await setUpTab({
        nodes: [
          buildFlowNode("child", "text", [20, 40], { [key]: "group" }),
          buildFlowNode("group", "group", [1000, 500, 400, 300]),
        ],
      });
      const [groupId, childId] = tab.paste(tab.copy(["group"]), { x: 0, y: 0 });
      expect(tab.node(childId)).toMatchObject({
        [key]: groupId,
        position: { x: 20, y: 40 },
        positionAbsolute: { x: -180, y: -110 },
      });
      expect(tab.nodeIds().slice(2)).toEqual([groupId, childId]);
    },
  );

  test("a child that is copied alone stays in its parent only if it is pasted there", async () => {
    const [{ tab }, { tab: otherTab }] = [await setUpTab(), await setUpTab({ nodes: [] })];
    const clipboardData = JSON.parse(JSON.stringify(tab.copy(["child"])));
    const pasteChild = (canvas, center) => {
      const { parentId, extent, position } = canvas.node(canvas.paste(clipboardData, center)[0]);
      return [parentId, extent, position.x, position.y];
    };
    expect(pasteChild(tab)).toEqual(["group", "parent", 60, 80]);
    expect(pasteChild(tab)).toEqual(["group", "parent", 100, 120]);
    expect(pasteChild(tab, { x: 50, y: 225 })).toEqual([undefined, undefined, 0, 200]);
    expect(pasteChild(otherTab)).toEqual([undefined, undefined, 1060, 580]);
  });
});
