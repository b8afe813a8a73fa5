import {
  copyJson,
  getOwnProperty,
  getRectCenter,
  getVisibleRect,
  hashJson,
  isObject,
  type JsonObject,
  withErrorPath,
} from "@gesso/canvas-doc";
import type { Plan } from "@gesso/protocol";
import {
  createFieldError,
  parseInput,
  pointSchema,
  singleMediaSchema,
  withClientErrors,
} from "@gesso/protocol";
import { z } from "zod";
import { PLAN_OPERATIONS } from "../operations/registry.ts";

const agentViewportSchema = z.object({
  x: z.number(),
  y: z.number(),
  zoom: z.number().positive(),
  width: z.number().nonnegative().default(0),
  height: z.number().nonnegative().default(0),
});

/** Validates an untrusted plan and returns a normalized copy, or throws a `GessoError`. */
export function parsePlan(input: unknown): Plan {
  const plan = withClientErrors(() => copyJson(input));
  if (!isObject(plan)) throw createFieldError([], "must be an object");
  const operation = findPlanOperation(plan);
  if (plan.preserveOriginal === false && operation.contract.sideEffect !== "replace_media") {
    throw createFieldError(
      ["preserveOriginal"],
      `cannot be false for ${operation.name}: use replace_node_media to overwrite a node`,
    );
  }
  const normalizedPlan = withClientErrors(() =>
    replaceViewportWithCenter(normalizeMediaItems(plan)),
  );
  return parseInput(operation.schema, normalizedPlan);
}

function findPlanOperation(plan: JsonObject): (typeof PLAN_OPERATIONS)[number] {
  const operation = PLAN_OPERATIONS.find(({ name }) => name === plan.operation);
  if (operation) return operation;
  // This parse always throws, with the valid names and the received value.
  const names = PLAN_OPERATIONS.map(({ name }) => name);
  return parseInput(z.object({ operation: z.enum(names) }), plan) as never;
}

function normalizeMediaItems({ media, ...plan }: JsonObject): JsonObject {
  if (media === undefined) return plan;
  const item = withErrorPath(["media"], () => parseInput(singleMediaSchema, media));
  const { mediaItems } = plan;
  if (mediaItems === undefined) {
    const mediaItemId = `media_${hashJson([plan.operationId]).slice(0, 20)}`;
    return { ...plan, mediaItems: [{ mediaItemId, ...item }] };
  }
  if (
    Array.isArray(mediaItems) &&
    mediaItems.some((mediaItem) => getOwnProperty(mediaItem, "url") === item.url)
  )
    return plan;
  throw createFieldError(["media"], "matches no url in mediaItems: list all results in mediaItems");
}

/** Placement needs only the viewport's centre. The viewport itself must never be stored. */
function replaceViewportWithCenter(plan: JsonObject): JsonObject {
  if (!isObject(plan.metadata)) return plan;
  const { canvasAgentViewport, ...metadata } = plan.metadata;
  if (!canvasAgentViewport) return { ...plan, metadata };
  const viewportCenter = withErrorPath(["metadata", "canvasAgentViewport"], () =>
    parseInput(
      pointSchema,
      copyJson(getRectCenter(getVisibleRect(parseInput(agentViewportSchema, canvasAgentViewport)))),
    ),
  );
  return { viewportCenter, ...plan, metadata };
}

/**
 * Hashes `plan` for the idempotency check. The canvas id and the base are excluded, so a retry on a
 * newer revision matches. `canvasData` is excluded because `contentHash` covers it.
 */
export function computePlanDigest(plan: Plan): string {
  return hashJson({
    ...plan,
    canvasData: undefined,
    projectId: undefined,
    baseCanvasRevision: undefined,
    baseCanvasUpdatedAt: undefined,
  });
}
