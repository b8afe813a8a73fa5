import type { commonPlanFields, envelopeFields, Plan } from "@gesso/protocol";
import type { z } from "zod";
import type { Operation } from "../plan/operation.ts";
import { addAnnotationOperation } from "./add-annotation.ts";
import { adjustImageOperation } from "./adjust-image.ts";
import { appendRevisionOperation } from "./append-revision.ts";
import { createSlotOperation } from "./create-slot.ts";
import { createTextNodeOperation } from "./create-text-node.ts";
import { deleteNodeOperation } from "./delete-node.ts";
import { fillSlotOperation } from "./fill-slot.ts";
import { importCanvasOperation } from "./import-canvas.ts";
import { insertBesideOperation } from "./insert-beside.ts";
import { linkNodesOperation } from "./link-nodes.ts";
import { moveNodesOperation } from "./move-nodes.ts";
import { renameNodeOperation } from "./rename-node.ts";
import { replaceNodeMediaOperation } from "./replace-node-media.ts";
import { restoreRevisionOperation } from "./restore-revision.ts";
import { revertOperationOperation } from "./revert-operation.ts";
import { saveCanvasOperation } from "./save-canvas.ts";
import { updateNoteOperation } from "./update-note.ts";
import { updateSlotOperation } from "./update-slot.ts";
import { updateTextOperation } from "./update-text.ts";

const REGISTERED_OPERATIONS = [
  insertBesideOperation,
  appendRevisionOperation,
  fillSlotOperation,
  linkNodesOperation,
  createTextNodeOperation,
  createSlotOperation,
  updateSlotOperation,
  addAnnotationOperation,
  renameNodeOperation,
  updateNoteOperation,
  adjustImageOperation,
  updateTextOperation,
  moveNodesOperation,
  replaceNodeMediaOperation,
  deleteNodeOperation,
] as const;

/** The valid values of `CanvasOperationPlan.operation`. These operations run on any replica. */
export const PLAN_OPERATIONS: readonly Operation[] = REGISTERED_OPERATIONS;

/** These read the event log or replace the whole canvas, so each has its own HTTP route. */
const SERVER_OPERATIONS: readonly Operation[] = [
  revertOperationOperation,
  restoreRevisionOperation,
  saveCanvasOperation,
  importCanvasOperation,
];

export const ALL_OPERATIONS: readonly Operation[] = [...PLAN_OPERATIONS, ...SERVER_OPERATIONS];

export function getPlanOperation(plan: Pick<Plan, "operation">): Operation {
  return ALL_OPERATIONS.find(({ name }) => name === plan.operation) as Operation;
}

type ShapeInput<Shape extends z.ZodRawShape> = z.input<z.ZodObject<Shape>>;
type PlanInput<Definition> =
  Definition extends Operation<infer Name, infer Fields>
    ? { operation: Name } & ShapeInput<
        typeof envelopeFields & Omit<typeof commonPlanFields, keyof Fields> & Fields
      >
    : never;

/** The input type of a plan, before validation and defaults. */
export type CanvasOperationPlan = PlanInput<(typeof REGISTERED_OPERATIONS)[number]>;
export type CanvasOperationKind = CanvasOperationPlan["operation"];
