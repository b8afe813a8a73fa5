import {
  type Field,
  isItemField,
  parseFieldPath,
  parseSegment,
  ROOT_FIELD,
} from "../layout/fields.ts";
import {
  type EntityKind,
  type EntityRef,
  getChildren,
  getContainerKind,
  getFollowersByLeader,
  pickProperties,
  withProperties,
} from "../layout/merge-rules.ts";
import type { Conflict } from "../values/conflict.ts";
import { isEqualJson, type Json, type JsonObject } from "../values/json.ts";
import { mergeOrder } from "./merge-order.ts";
import { mergeTexts } from "./text-diff.ts";

type OptionalJson = Json | undefined;

/** A value as it was when `mine` was derived from it, as one writer wants it, and as it is now. */
export type MergeSides<T = OptionalJson> = [base: T, mine: T, latest: T];

/** A value of `mine` that the merge discarded. */
export type FieldConflict = { field: Field; lostValue: OptionalJson; currentValue: OptionalJson };

export interface MergeOptions {
  /** The side that stays if both changed one value. `mine` still yields a removal to a change. */
  winner: "mine" | "latest";
  /** Keeps all of a value that one side removed and the other changed, and not only the change. */
  keepsEditedValues?: boolean;
  /** Selects the containers that `mine` cannot recreate by adding to them, if `latest` removed them. */
  isRemovalFinal?(field: Field): boolean;
  isTextField?(field: Field): boolean;
  onConflict?(conflict: FieldConflict): void;
}

export function toConflict({ kind, id }: EntityRef, { field, ...values }: FieldConflict): Conflict {
  const keys = parseFieldPath(field);
  // The field of a string item has its hash, which means nothing to a caller.
  const item = values.lostValue ?? values.currentValue;
  const path = isItemField(field) && typeof item === "string" ? keys.with(-1, item) : keys;
  return { [`${kind}Id`]: id, path: path.join("."), ...values };
}

/** Merges three versions of one node or edge. A version is undefined if it is absent there. */
export function mergeEntity<T extends object>(
  kind: EntityKind,
  sides: MergeSides<T | undefined>,
  options: MergeOptions,
): T | undefined {
  const [base, mine, latest] = sides;
  if (!mine || !latest || isEqualJson(mine, base) || isEqualJson(latest, base))
    return mergeValue(ROOT_FIELD, sides as MergeSides, options) as T | undefined;
  let groupedSides = sides.map((side) => side ?? {}) as MergeSides<JsonObject>;
  for (const [leader, followers] of getFollowersByLeader(kind)) {
    const keys = [leader, ...followers];
    const groups = groupedSides.map((side) => pickProperties(side, keys)) as MergeSides<JsonObject>;
    const group = mergeGroup(keys, groups, options);
    groupedSides = groupedSides.map((side) =>
      withProperties(side, keys, group),
    ) as MergeSides<JsonObject>;
  }
  return mergeValue(ROOT_FIELD, groupedSides, options) as T;
}

function mergeGroup(
  keys: string[],
  [base, mine, latest]: MergeSides<JsonObject>,
  options: MergeOptions,
): JsonObject {
  if (isEqualJson(mine, base)) return latest;
  if (isEqualJson(latest, base) || options.winner === "mine") return mine;
  for (const field of keys) {
    if (!isEqualJson(mine[field], base[field]) && !isEqualJson(mine[field], latest[field]))
      options.onConflict?.({ field, lostValue: mine[field], currentValue: latest[field] });
  }
  return latest;
}

/** Merges three versions of the value of `field`. */
export function mergeValue(field: Field, sides: MergeSides, options: MergeOptions): OptionalJson {
  const [base, mine, latest] = sides;
  if (isEqualJson(mine, base) || isEqualJson(mine, latest)) return latest;
  if (isEqualJson(latest, base)) return mine;
  const isRemoved = mine === undefined || latest === undefined;
  if (isRemoved && options.keepsEditedValues) return mine === undefined ? latest : mine;
  const isText = sides.every((side) => side === undefined || typeof side === "string");
  if (isText && options.isTextField?.(field)) {
    const [baseText = "", myText = "", latestText = ""] = sides as MergeSides<string | undefined>;
    return mergeTexts(baseText, latestText, myText) || (isRemoved ? undefined : "");
  }
  const [baseKind, myKind, latestKind] = sides.map((side) => getContainerKind(side, field));
  const kind = myKind ?? latestKind;
  // What one side wrote in an object or list stays if the other removed it. An item is never split.
  const isMergeable = isRemoved
    ? baseKind === kind && field !== ROOT_FIELD && !isItemField(field)
    : myKind === latestKind;
  if (kind && isMergeable) {
    const children = mergeChildren(
      field,
      [baseKind === kind ? base : undefined, mine, latest],
      options,
    );
    if (isRemoved && !children.length) return undefined;
    if (latest === undefined && options.isRemovalFinal?.(field)) {
      options.onConflict?.({ field, lostValue: mine, currentValue: latest });
      return undefined;
    }
    return kind === "list"
      ? children.map(([, value]) => value)
      : Object.fromEntries(children.map(([childField, value]) => [getLastKey(childField), value]));
  }
  if (options.winner === "mine" && mine !== undefined) return mine;
  options.onConflict?.({ field, lostValue: mine, currentValue: latest });
  return latest;
}

function getLastKey(field: Field): string {
  return parseSegment(field.slice(field.lastIndexOf(".") + 1));
}

function mergeChildren(field: Field, sides: MergeSides, options: MergeOptions): [Field, Json][] {
  const children = sides.map((side) => getChildren(side, field));
  const [baseFields, myFields, latestFields] = children.map((map) => [...map.keys()]) as MergeSides<
    Field[]
  >;
  return mergeOrder(baseFields, latestFields, myFields).flatMap((childField): [Field, Json][] => {
    const childSides = children.map((map) => map.get(childField)) as MergeSides;
    const value = mergeValue(childField, childSides, options);
    return value === undefined ? [] : [[childField, value]];
  });
}
