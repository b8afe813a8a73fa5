import { expect, test } from "vitest";
import { buildSubFlowCanvas } from "../support/samples.ts";
import { startBoardServer } from "./tab.ts";

test("a sub-flow is drawn, dragged, resized and duplicated at its absolute position", async () => {
  const canvasData = { ...buildSubFlowCanvas(), viewport: { x: -800, y: -300, zoom: 1 } };
  const { owner, editor, openBoard } = await startBoardServer({ canvasData });
  const [tab, peerTab] = [await openBoard(), await openBoard(editor)];
  const getCorner = (someTab, id) => someTab.getNodePoint(id, 0, 0);
  const [x, y] = await getCorner(tab, "group");
  const expectCorner = (someTab, id, dx, dy) =>
    expect.poll(() => getCorner(someTab, id)).toEqual([x + dx, y + dy]);
  const expectStoredPosition = (id) => expect.poll(async () => (await owner.node(id)).position);
  await expectCorner(tab, "child", 20, 40);

  await tab.dragNodeBy("child", 10, 100);
  await expectStoredPosition("child").toEqual({ x: 30, y: 140 });

  // The selection has both a parent and its child, which must move once.
  await tab.pressKey("Control+a");
  const title = await tab.getNode("group").locator(".node-title").boundingBox();
  await tab.startDrag([title.x + 8, title.y + 8], [title.x + 108, title.y + 8]);
  for (const someTab of [tab, peerTab]) {
    await expectCorner(someTab, "child", 130, 140);
    await expectCorner(someTab, "loose", 300, 40);
  }
  await tab.page.mouse.up();
  await tab.pressKey("ArrowRight");
  await expectStoredPosition("loose").toEqual({ x: 1301, y: 540 });
  await expectStoredPosition("child").toEqual({ x: 30, y: 140 });

  await tab.getNode("child").click();
  const [childX, childY] = await getCorner(tab, "child");
  await tab.dragPointer([childX, childY], [childX - 10, childY - 20]);
  await expectStoredPosition("child").toEqual({ x: 20, y: 120 });

  await tab.getNode("group").locator(".node-title span").click();
  await tab.dragPointer([x + 101, y], [x + 51, y - 50]);
  await expectStoredPosition("group").toEqual({ x: 1051, y: 450 });
  await expectCorner(tab, "child", 121, 120);
  await expectCorner(tab, "loose", 301, 40);

  await tab.pressKey("Control+d");
  await expect.poll(() => owner.nodes()).toHaveLength(7);
  const [groupCopy, childCopy] = (await owner.nodes()).slice(4);
  expect(childCopy).toMatchObject({ parentId: groupCopy.id, position: { x: 70, y: 170 } });
});
