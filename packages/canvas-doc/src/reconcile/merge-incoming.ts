import { type Entries, resolveEdge, resolveNode } from "../layout/entries.ts";
import { decodeEntry } from "../layout/entry-value.ts";
import {
  type Field,
  getAncestorFields,
  getItemKey,
  isItemField,
  ROOT_FIELD,
  readField,
  withField,
} from "../layout/fields.ts";
import {
  type EntityRef,
  findLeader,
  getFollowersByLeader,
  isBuiltInTextField,
  withProperties,
} from "../layout/merge-rules.ts";
import { type MergeSides, mergeEntity, mergeValue } from "../merge/three-way-merge.ts";
import type { CanvasEdge } from "../values/edge.ts";
import { InputError } from "../values/input-error.ts";
import type { Json } from "../values/json.ts";
import type { CanvasNode } from "../values/node.ts";
import type { CanvasDraft } from "../write/draft.ts";
import { alignSize, withSize } from "../write/node-size.ts";
import type { EntryVersions } from "./entry-versions.ts";

type Entity = CanvasNode | CanvasEdge;

/** Returns the node or edge that `entries` store, or undefined if it is absent or invalid. */
export function resolveValidEntity({ kind, id }: EntityRef, entries: Entries): Entity | undefined {
  const result = (kind === "node" ? resolveNode : resolveEdge)(id, entries);
  return result instanceof InputError ? undefined : result;
}

/**
 * Merges the sender's whole-value writes of `fields` with what was stored, and records in `draft`
 * the writes that make the entity read as the result. Where both changed a scalar, the stored wins.
 */
export function mergeIncomingFields(
  draft: CanvasDraft,
  entity: EntityRef,
  fields: ReadonlySet<Field>,
  { sides, typedFields }: EntryVersions,
): void {
  const { kind, id } = entity;
  const [base, mine, latest] = sides.map((entries) => resolveValidEntity(entity, entries));
  const current = kind === "node" ? draft.getStoredNode(id) : draft.getStoredEdge(id);
  if (!mine || !latest || !current) return;
  const { texts } = draft.getEntries(entity);
  const options = {
    winner: "latest" as const,
    // Without a base, as for two creations of one id, a character merge would repeat the text.
    isTextField: (field: Field) =>
      !!base && kind === "node" && (isBuiltInTextField(field) || texts.has(field)),
  };
  let result: Entity = current;
  for (const field of [...fields].sort()) {
    const leader = findLeader(kind, field);
    if (field === ROOT_FIELD)
      result = mergeEntity<Entity>(kind, [base, mine, latest], options) as Entity;
    else if (leader)
      result = withGroupMember(leader, field, decodeEntry(sides[1].edits.get(field)).value);
    else if (!getAncestorFields(field).some(isRemovedItem)) {
      const values = [base, mine, latest].map((side) => readField(side, field)) as MergeSides;
      result = withField(result, field, mergeValue(field, values, options), findItemIndex(field));
    }
  }
  for (const field of typedFields) {
    const text = readField(current, field);
    if (typeof text === "string" && typeof readField(result, field) === "string")
      result = withField(result, field, text);
  }
  if (kind === "node") draft.updateNode(result as CanvasNode);
  else draft.setEdge(id, result as CanvasEdge);

  function isRemovedItem(field: Field): boolean {
    return isItemField(field) && readField(result, field) === undefined;
  }

  function findItemIndex(field: Field): number | undefined {
    const list = readField(latest, getAncestorFields(field)[0] ?? ROOT_FIELD);
    const key = getItemKey(readField(latest, field));
    return Array.isArray(list) ? list.findIndex((item) => getItemKey(item) === key) : undefined;
  }

  /** The sender wrote one member of a group, so the other members keep their stored values. */
  function withGroupMember(leader: string, field: Field, value: Json | undefined): Entity {
    const followers = getFollowersByLeader(kind).get(leader) ?? [];
    const unwrittenKeys = followers.filter((key) => !fields.has(key));
    const previous = withProperties(result, unwrittenKeys, latest);
    const next = withField(previous, field, value);
    if (leader !== "size") return next;
    const previousNode = latest as CanvasNode;
    return field === leader
      ? withSize(
          { ...(previous as CanvasNode), size: previousNode.size },
          (mine as CanvasNode).size,
        )
      : alignSize(previousNode, next as CanvasNode);
  }
}
