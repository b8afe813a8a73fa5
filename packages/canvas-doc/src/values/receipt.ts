import { isObject, type Json } from "./json.ts";

/** The author of a change: a person, or an agent that acts on behalf of `person`. */
export type Actor = { person: string; agent?: string };

export function isSameActor(a: Actor, b: Actor): boolean {
  return a.person === b.person && a.agent === b.agent;
}

/** The origin of the Yjs transaction that writes a plan. */
export type PlanOrigin = { origin: "agent" | "user"; actor: Actor; operationId: string };

export type PlanEffect = {
  createdNodeIds: string[];
  createdNodeIdsByMediaItemId: Record<string, string>;
  updatedNodeIds: string[];
  deletedNodeIds: string[];
  createdEdgeIds: string[];
};

/**
 * The record of an applied plan. It is stored in the document because transaction origins are not
 * synced. Any editor can write one, so use it to detect duplicates, and never for authorization.
 */
export type Receipt = PlanOrigin & {
  operation: string;
  digest: string;
  /** When the plan was applied, in milliseconds since the Unix epoch. */
  at: number;
  effect: PlanEffect;
  /** The Yjs client ids of the text that a replica inserted for the plan. */
  textClientIds?: number[];
};

export function createEmptyEffect(): PlanEffect {
  return {
    createdNodeIds: [],
    createdNodeIdsByMediaItemId: {},
    updatedNodeIds: [],
    deletedNodeIds: [],
    createdEdgeIds: [],
  };
}

export function isReceipt(value: Json | undefined): value is Receipt {
  if (!isObject(value) || !isObject(value.actor) || !isObject(value.effect)) return false;
  const { createdNodeIdsByMediaItemId: nodeIdsByMediaItemId, ...effect } = value.effect;
  const { createdNodeIds, updatedNodeIds, deletedNodeIds, createdEdgeIds } = effect;
  const requiredStrings = [value.operationId, value.operation, value.digest, value.actor.person];
  return (
    typeof value.at === "number" &&
    isObject(nodeIdsByMediaItemId) &&
    [
      requiredStrings,
      Object.values(nodeIdsByMediaItemId),
      createdNodeIds,
      updatedNodeIds,
      deletedNodeIds,
      createdEdgeIds,
    ].every((list) => Array.isArray(list) && list.every((item) => typeof item === "string"))
  );
}
