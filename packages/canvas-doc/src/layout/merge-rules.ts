import { getOwnProperty, isObject, type Json, type JsonObject } from "../values/json.ts";
import { PARENT_KEYS } from "../values/node.ts";
import {
  ANNOTATIONS_FIELD,
  type Field,
  getItemKey,
  METADATA_FIELD,
  NOTE_FIELD,
  TEXT_FIELD,
  toItemField,
  toKeyField,
} from "./fields.ts";

// The units in which values merge. Both the writes to a document and three-way merges follow them.

export type EntityKind = "node" | "edge";
/** A node or an edge. */
export type EntityRef = { kind: EntityKind; id: string };

/** An object merges by key, and a list by item. Any other value is replaced as a whole. */
export type ContainerKind = "object" | "list";

/** `x` from one writer and `y` from another would be a position that neither of them set. */
const ATOMIC_FIELD_PATTERN =
  /^(position|size|data\.metadata\.annotations\.[^.]+\.(bounds|targetPoint))$/;

/** These exist for as long as they have children, so their children need no entry of a parent. */
export const IMPLICIT_CONTAINER_FIELDS = [ANNOTATIONS_FIELD, METADATA_FIELD];

/** A leader and its followers are top-level keys that are replaced together. */
const FOLLOWERS_BY_LEADER: Record<EntityKind, ReadonlyMap<string, readonly string[]>> = {
  node: new Map([
    ["position", PARENT_KEYS],
    ["size", ["width", "height"]],
  ]),
  edge: new Map([
    ["source", ["sourceHandle"]],
    ["target", ["targetHandle"]],
  ]),
};

const LEADERS_BY_KEY = { node: indexLeaders("node"), edge: indexLeaders("edge") };

function indexLeaders(kind: EntityKind): Map<string, string> {
  return new Map(
    [...FOLLOWERS_BY_LEADER[kind]].flatMap(([leader, followers]) =>
      [leader, ...followers].map((key) => [key, leader] as const),
    ),
  );
}

export function getFollowersByLeader(kind: EntityKind): ReadonlyMap<string, readonly string[]> {
  return FOLLOWERS_BY_LEADER[kind];
}

/** Returns the leader of the group that contains the top-level `key`, if there is one. */
export function findLeader(kind: EntityKind, key: string): string | undefined {
  return LEADERS_BY_KEY[kind].get(key);
}

/** Returns whether `field` of a node merges by character without a caller naming it. */
export function isBuiltInTextField(field: Field): boolean {
  return field === TEXT_FIELD || field === NOTE_FIELD;
}

export function getContainerKind(value: Json | undefined, field: Field): ContainerKind | undefined {
  if (isObject(value)) return ATOMIC_FIELD_PATTERN.test(field) ? undefined : "object";
  if (!Array.isArray(value)) return undefined;
  const itemType = typeof value[0];
  const keys = new Set<string | undefined>([undefined]);
  for (const item of value) {
    const key = typeof item === itemType ? getItemKey(item) : undefined;
    if (keys.has(key)) return undefined;
    keys.add(key);
  }
  return "list";
}

export function createEmptyContainer(kind: ContainerKind): Json {
  return kind === "list" ? [] : {};
}

export function isEmptyContainer(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null && !Object.keys(value).length;
}

/** Returns the children of a container by their fields, in order. An absent value has none. */
export function getChildren(container: Json | undefined, field: Field): Map<Field, Json> {
  const children = new Map<Field, Json>();
  if (Array.isArray(container)) {
    for (const item of container) children.set(toItemField(field, getItemKey(item) ?? ""), item);
  } else if (isObject(container)) {
    for (const [key, value] of Object.entries(container))
      if (value !== undefined) children.set(toKeyField(field, key), value);
  }
  return children;
}

/** Returns the fields at which two containers have a child, each with the value of both. */
export function zipChildren(
  before: Json | undefined,
  after: Json | undefined,
  field: Field,
): [field: Field, before: Json | undefined, after: Json | undefined][] {
  const [beforeChildren, afterChildren] = [getChildren(before, field), getChildren(after, field)];
  return [...new Set([...beforeChildren.keys(), ...afterChildren.keys()])].map((childField) => [
    childField,
    beforeChildren.get(childField),
    afterChildren.get(childField),
  ]);
}

/** Returns the properties of `object` that are among `keys`. */
export function pickProperties(object: unknown, keys: readonly string[]): JsonObject {
  const properties: JsonObject = {};
  for (const key of keys) {
    const value = getOwnProperty(object, key);
    if (value !== undefined) properties[key] = value;
  }
  return properties;
}

/** Returns a copy of `object` whose `keys` have the values in `source`, or are removed. */
export function withProperties<T extends object>(
  object: T,
  keys: readonly string[],
  source: unknown,
): T {
  const copy: JsonObject = { ...(object as JsonObject), ...pickProperties(source, keys) };
  for (const key of keys) if (getOwnProperty(source, key) === undefined) delete copy[key];
  return copy as T;
}
