import { expect, test } from "vitest";
import { buildImageNode, buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";

const annotation = { type: "text-note", text: "Here" };

async function setUpCanvas(canvasData) {
  const { owner } = await createTestCanvas({ canvasData });
  const applyOperation = async (operation, fields) =>
    (await owner.propose(buildPlan(operation, fields))).data;
  async function revertOperation({ operationId }) {
    const { data, error } = await owner.post(`/operations/${operationId}/revert`, {});
    expect(error ?? data.notReverted).toEqual([]);
    return data;
  }
  return { owner, applyOperation, revertOperation };
}

test.each([
  ["add_annotation", { annotation }],
  ["update_note", { note: "Here" }],
])("reverts an insert, an %s and a delete in reverse order", async (operation, fields) => {
  const { owner, applyOperation, revertOperation } = await setUpCanvas();
  const insertResult = await applyOperation("insert_beside", { mediaItems: [buildMediaItem("m")] });
  const sourceNodeIds = insertResult.createdNodeIds;
  const fetchNode = () => owner.node(sourceNodeIds[0]);
  const originalNode = await fetchNode();
  const annotateResult = await applyOperation(operation, { sourceNodeIds, ...fields });
  const annotatedNode = await fetchNode();
  const deleteResult = await applyOperation("delete_node", { sourceNodeIds });
  await owner.decide((await owner.approvals())[0]);

  await revertOperation(deleteResult);
  const undoResult = await revertOperation(annotateResult);
  expect(await fetchNode()).toEqual(originalNode);
  const redoResult = await revertOperation(undoResult);
  expect(await fetchNode()).toEqual(annotatedNode);
  await revertOperation(redoResult);
  await revertOperation(insertResult);
  expect(await fetchNode()).toBeUndefined();
});

test("a revert preserves an annotations array that was originally empty", async () => {
  const hero = buildImageNode("hero", 0, 0, { metadata: { annotations: [] } });
  const { owner, applyOperation, revertOperation } = await setUpCanvas({ nodes: [hero] });
  await revertOperation(
    await applyOperation("add_annotation", { sourceNodeIds: ["hero"], annotation }),
  );
  expect(await owner.node("hero")).toEqual(hero);
});

test("reverting a delete and an annotation leaves no metadata on a node that had none", async () => {
  const { owner, applyOperation, revertOperation } = await setUpCanvas();
  const annotateResult = await applyOperation("add_annotation", {
    sourceNodeIds: ["hero"],
    annotation,
  });
  const deleteResult = await applyOperation("delete_node", { sourceNodeIds: ["hero"] });
  await owner.decide((await owner.approvals())[0]);
  await revertOperation(deleteResult);
  await revertOperation(annotateResult);
  expect(await owner.node("hero")).toEqual(buildImageNode("hero"));
});
