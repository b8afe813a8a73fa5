import { expect, test } from "vitest";
import { buildImageGrid, buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";

const mediaItems = Array.from({ length: 100 }, (_, index) => buildMediaItem(`m${index}`));

test("rejects a small request whose changes exceed the size limit, whether or not it needs approval", async () => {
  const nodes = buildImageGrid(150);
  const { owner, agent } = await createTestCanvas({ canvasData: { nodes } });
  const [revision, sourceNodeIds] = [await owner.revision(), nodes.map(({ id }) => id)];
  const buildPlanWithMetadata = (length) =>
    buildPlan("insert_beside", { mediaItems, metadata: { brief: "x".repeat(length) } });
  for (const [plans, path] of [
    [buildPlanWithMetadata(200_000), "operationPlan"],
    [[buildPlanWithMetadata(100_000), buildPlanWithMetadata(100_000)], "operationPlans[1]"],
    [buildPlan("update_note", { sourceNodeIds, note: "x".repeat(100_000) }), "operationPlan"],
    [buildPlan("insert_beside", { sourceNodeIds, mediaItems }), "operationPlan.sourceNodeIds"],
  ]) {
    expect(await agent.propose(plans)).toMatchObject({ status: 413, error: { details: { path } } });
  }
  expect([await owner.revision(), await owner.approvals()]).toEqual([revision, []]);
});
