import { ensureSharedText, loadCanvasData, readCanvas, undoChanges } from "@gesso/canvas-doc";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as Y from "yjs";
import {
  instantiatePlanTemplate,
  planTemplateArbitrary,
} from "../../../../test/support/arbitraries.ts";
import {
  applyDraftEdit,
  cloneDoc,
  createReplicaPair,
  getCanvasData,
  syncDocs,
} from "../../../../test/support/replicas.ts";
import { buildMediaItem, buildPlan, buildStarterCanvas } from "../../../../test/support/samples.ts";
import { applyPlan, applyPlans } from "../index.ts";

const buildRevisionPlan = (fields) =>
  buildPlan("append_revision", {
    sourceNodeIds: ["hero"],
    mediaItems: [buildMediaItem("a"), buildMediaItem("b")],
    ...fields,
  });

function recordTransactionOrigins(doc) {
  const origins = [];
  doc.on("update", (_, origin) => origins.push(origin));
  return origins;
}

describe("applyPlan", () => {
  test("writes one transaction with its origin, and a receipt that identifies the actor to other replicas", () => {
    const [docA, docB] = createReplicaPair();
    const origins = recordTransactionOrigins(docA);
    const receipts = [];
    readCanvas(docB).subscribe((change) => receipts.push(...change.receipts));
    const actor = { person: "owner", agent: "assistant" };
    applyPlan(docA, buildRevisionPlan({ operationId: "op" }), { actor });
    expect(origins).toEqual([{ origin: "agent", actor, operationId: "op" }]);
    syncDocs(docA, docB);
    expect(receipts).toMatchObject([{ operationId: "op", operation: "append_revision", actor }]);
  });

  test("is idempotent across base revisions, and rejects a reused operationId with different content", () => {
    const doc = loadCanvasData(buildStarterCanvas());
    const firstResult = applyPlan(doc, buildRevisionPlan({ operationId: "op" }));
    const origins = recordTransactionOrigins(doc);
    expect(
      applyPlan(doc, buildRevisionPlan({ operationId: "op", baseCanvasRevision: "later" })),
    ).toEqual({
      ...firstResult,
      replayed: true,
      changes: [],
    });
    expect(() =>
      applyPlan(doc, buildRevisionPlan({ operationId: "op", placement: "left" })),
    ).toThrow(/already used/);
    expect(origins).toEqual([]);
  });

  test("returns the same result in a dry run, without writing", () => {
    const doc = loadCanvasData(buildStarterCanvas());
    const [operationPlan, origins] = [buildRevisionPlan(), recordTransactionOrigins(doc)];
    const dryRunResult = applyPlan(doc, operationPlan, { dryRun: true, now: 1 });
    expect(origins).toEqual([]);
    expect(applyPlan(doc, operationPlan, { now: 1 })).toEqual(dryRunResult);
  });
});

describe("applyPlans", () => {
  test("evaluates each plan against the previous ones, and writes one transaction for each", () => {
    const doc = loadCanvasData(buildStarterCanvas());
    const slotPlan = buildPlan("create_slot", { slotType: "image" });
    const [targetSlotId] = applyPlan(doc, slotPlan, { dryRun: true }).createdNodeIds;
    const origins = recordTransactionOrigins(doc);
    const [, fillResult] = applyPlans(doc, [
      slotPlan,
      buildPlan("fill_slot", { targetSlotId, mediaItems: [buildMediaItem("m")] }),
    ]);
    expect(readCanvas(doc).node(targetSlotId).data.filledNodeIds).toEqual(
      fillResult.createdNodeIds,
    );
    expect(origins).toHaveLength(2);
  });

  test("writes nothing if the last plan fails", () => {
    const doc = loadCanvasData(buildStarterCanvas());
    const origins = recordTransactionOrigins(doc);
    const batch = [
      buildRevisionPlan(),
      buildPlan("delete_node", { sourceNodeIds: ["hero"] }),
      buildRevisionPlan(),
    ];
    expect(() => applyPlans(doc, batch)).toThrow(
      'operationPlans[2].sourceNodeIds[0] references node "hero"',
    );
    expect(origins).toEqual([]);
  });
});

describe("replicas", () => {
  const instantiatePlan = (doc, template, id) =>
    instantiatePlanTemplate(template, readCanvas(doc).nodes(), id);

  test("applying one plan on two offline replicas creates one set of nodes", async () => {
    await fc.assert(
      fc.property(planTemplateArbitrary, (template) => {
        const [docA, docB] = createReplicaPair();
        const operationPlan = instantiatePlan(docA, template, "op");
        fc.pre(operationPlan !== undefined);
        for (const doc of [docA, docB]) applyPlan(doc, operationPlan, { now: 1 });
        const dataBeforeSync = getCanvasData(docA);
        syncDocs(docA, docB);
        expect([getCanvasData(docA), getCanvasData(docB)]).toEqual([
          dataBeforeSync,
          dataBeforeSync,
        ]);
      }),
    );
  });

  test("neither a retry nor an offline copy of a plan restores a deleted node or edge", async () => {
    await fc.assert(
      fc.property(fc.uniqueArray(fc.nat(), { minLength: 2, maxLength: 2 }), (clientIds) => {
        const replicas = createReplicaPair();
        const [docA, docB] = replicas.map((doc, index) =>
          Object.assign(doc, { clientID: clientIds[index] }),
        );
        const operationPlan = buildRevisionPlan();
        const {
          createdNodeIds: [deletedId, retainedId],
        } = applyPlan(docA, operationPlan);
        const [edge] = readCanvas(docA).edges(retainedId);
        applyDraftEdit(docA, (draft) => {
          draft.deleteNode(deletedId);
          draft.setEdge(edge.id, null);
          draft.setField(retainedId, "data.title", "Mine");
        });
        const expected = getCanvasData(docA);
        applyPlan(docA, operationPlan);
        applyPlan(docB, operationPlan);
        syncDocs(docA, docB);
        expect([getCanvasData(docA), getCanvasData(docB)]).toEqual([expected, expected]);
      }),
    );
  });

  test("replicas and an update replay converge after random plans, edits, partitions and retries", async () => {
    const stepArbitrary = fc.record({
      kind: fc.constantFrom("plan", "plan", "plan", "retry", "move", "type", "sync"),
      replicaIndex: fc.nat(2),
      template: planTemplateArbitrary,
    });
    const stepCounts = { plan: 0, retry: 0, move: 0, type: 0, sync: 0 };
    await fc.assert(
      fc.property(fc.array(stepArbitrary, { maxLength: 40, size: "max" }), (steps) => {
        const sourceDoc = loadCanvasData(buildStarterCanvas());
        const docs = [0, 1, 2].map((i) => Object.assign(cloneDoc(sourceDoc), { clientID: i + 1 }));
        const updates = [Y.encodeStateAsUpdate(sourceDoc)];
        for (const doc of docs) doc.on("update", (update) => updates.push(update));
        const plans = [];
        steps.forEach(({ kind, replicaIndex, template }, index) => {
          const [doc, canvas] = [docs[replicaIndex], readCanvas(docs[replicaIndex])];
          const node = canvas.nodes()[template.nodeIndexes[0] % canvas.getNodeCount()];
          const operationPlan =
            kind === "retry"
              ? plans[template.nodeIndexes[0] % plans.length]
              : instantiatePlan(doc, template, `op${index}`);
          if (kind === "sync") syncDocs(doc, docs[(replicaIndex + 1) % 3]);
          else if (kind === "move" && node)
            applyDraftEdit(doc, (draft) => draft.setField(node.id, "position", template.point));
          else if (kind === "type" && canvas.node("caption"))
            ensureSharedText(canvas, "caption").insert(0, template.text);
          else if (operationPlan && (kind === "plan" || kind === "retry")) {
            try {
              applyPlan(doc, operationPlan);
            } catch (error) {
              // This replica may not have received the node yet.
              if (kind !== "retry" || error.code !== "node_not_found") throw error;
              return;
            }
            plans.push(operationPlan);
          } else return;
          stepCounts[kind]++;
        });
        syncDocs(...docs);
        // This read model is built from scratch, so it also checks the incrementally updated ones.
        const replayedDoc = new Y.Doc();
        for (const update of updates) Y.applyUpdate(replayedDoc, update);
        for (const doc of docs) expect(getCanvasData(doc)).toEqual(getCanvasData(replayedDoc));
        expect(readCanvas(replayedDoc).getInvalidEntries()).toEqual([]);
      }),
    );
    expect(Math.min(...Object.values(stepCounts))).toBeGreaterThan(100);
  });

  test("undoing a plan restores the previous canvas data", async () => {
    await fc.assert(
      fc.property(
        fc.array(planTemplateArbitrary, { minLength: 1, maxLength: 15, size: "max" }),
        (templates) => {
          const doc = loadCanvasData(buildStarterCanvas());
          templates.forEach((template, index) => {
            const operationPlan = instantiatePlan(doc, template, `op${index}`);
            if (!operationPlan) return;
            const trialDoc = cloneDoc(doc);
            const { changes } = applyPlan(trialDoc, operationPlan);
            applyDraftEdit(trialDoc, (draft) => expect(undoChanges(draft, changes)).toEqual([]));
            expect(getCanvasData(trialDoc)).toEqual(getCanvasData(doc));
            applyPlan(doc, operationPlan);
          });
        },
      ),
    );
  });
});
