import { loadCanvasData, readCanvas } from "@gesso/canvas-doc";
import { applyPlan, type CanvasOperationPlan } from "@gesso/ops";
import { createCanvasData } from "../harness/canvases.ts";
import { getMedian } from "../harness/stats.ts";
import { createRevisionPlan } from "../workloads/plans.ts";
import type { Timings } from "./timing.ts";

const PLAN_COUNT = 2000;

/** Returns the median time to apply a plan. The canvas is rebuilt whenever it has grown by 20%. */
function measurePlanMs(
  nodeCount: number,
  spacing: number,
  createPlan: () => CanvasOperationPlan,
): number {
  const durationsMs: number[] = [];
  while (durationsMs.length < PLAN_COUNT) {
    const doc = loadCanvasData(createCanvasData(nodeCount, spacing));
    for (
      const maxNodeCount = nodeCount * 1.2;
      readCanvas(doc).getNodeCount() < maxNodeCount && durationsMs.length < PLAN_COUNT;
    ) {
      const nextPlan = createPlan();
      const startTime = performance.now();
      applyPlan(doc, nextPlan);
      durationsMs.push(performance.now() - startTime);
    }
  }
  return getMedian(durationsMs.slice(PLAN_COUNT / 2));
}

export function measureLibraryPlans(nodeCount: number): Timings {
  const createAnchoredPlan = (): CanvasOperationPlan => createRevisionPlan(nodeCount);
  const createPointPlanFactory = (spacing: number) => (): CanvasOperationPlan => {
    const sideLength = Math.sqrt(nodeCount) * spacing;
    const { operationId } = createAnchoredPlan();
    const planNumber = Number.parseInt(operationId.slice(2), 10);
    const targetPosition = {
      x: (planNumber * 7919) % sideLength,
      y: (planNumber * 104_729) % sideLength,
    };
    return { operationId, operation: "create_text_node", text: "A note", targetPosition };
  };
  return {
    "library: a plan beside a node, sparse canvas": measurePlanMs(
      nodeCount,
      5000,
      createAnchoredPlan,
    ),
    "library: a plan beside a node, dense canvas": measurePlanMs(
      nodeCount,
      500,
      createAnchoredPlan,
    ),
    "library: a plan at a point, sparse canvas": measurePlanMs(
      nodeCount,
      5000,
      createPointPlanFactory(5000),
    ),
    "library: a plan at a point, dense canvas": measurePlanMs(
      nodeCount,
      440,
      createPointPlanFactory(440),
    ),
  };
}
