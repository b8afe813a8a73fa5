import type { Point, Rect } from "../../values/geometry.ts";
import { type FieldPath, InputError } from "../../values/input-error.ts";
import {
  copyJson,
  getOwnProperty,
  isObject,
  type Json,
  type JsonObject,
  toJsonObject,
} from "../../values/json.ts";
import { MAX_COORDINATE, textField } from "../../values/node.ts";
import { compareStrings } from "../../values/z-order.ts";

// A Cowart file is a tldraw store: flat records, with each shape positioned relative to its parent.

/** A shape's origin in page coordinates, and its rotation about that origin in radians. */
type ShapeTransform = Point & { rotation: number };

export interface CowartShape {
  id: string;
  type: string;
  parentId: string;
  transform: ShapeTransform;
  props: JsonObject;
  meta: JsonObject;
  path: FieldPath;
}

export type CowartRecords = Map<string, JsonObject>;

/** Returns the tldraw records in `file` by id, or undefined if it is not a Cowart file. */
export function parseCowartRecords(file: JsonObject): CowartRecords | undefined {
  if ("nodes" in file) return undefined;
  const store =
    file.store ??
    getOwnProperty(file.snapshot, "store") ??
    getOwnProperty(file.document, "store") ??
    file.records;
  if (typeof store !== "object" || store === null) return undefined;
  const records = Object.entries(copyJson(store)).filter((entry): entry is [string, JsonObject] =>
    isObject(entry[1]),
  );
  if (!records.some(([, record]) => "typeName" in record)) return undefined;
  return new Map(records.map(([key, record]) => [textField(record, "id") ?? key, record]));
}

export function toPagePoint({ x, y, rotation }: ShapeTransform, point: Point): Point {
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return { x: x + point.x * cos - point.y * sin, y: y + point.x * sin + point.y * cos };
}

/** Converts `point` from page coordinates to fractions of the shape's width and height. */
export function toNormalizedShapePoint(
  { x, y, rotation }: ShapeTransform,
  { width, height }: Rect,
  point: Point,
): Point {
  const localPoint = toPagePoint(
    { x: 0, y: 0, rotation: -rotation },
    { x: point.x - x, y: point.y - y },
  );
  return { x: localPoint.x / (width || 1), y: localPoint.y / (height || 1) };
}

export function readNumber(
  object: Json | undefined,
  key: string,
  path: FieldPath,
  defaultValue?: number,
): number {
  const value = getOwnProperty(object, key) ?? defaultValue;
  if (typeof value === "number" && Math.abs(value) <= MAX_COORDINATE) return value;
  throw new InputError([...path, key], "must be a number");
}

export function readPoint(object: JsonObject, key: string, path: FieldPath): Point {
  const [point, pointPath] = [object[key], [...path, key]];
  return { x: readNumber(point, "x", pointPath), y: readNumber(point, "y", pointPath) };
}

/** Returns the shapes of each non-empty page, from bottom to top, in page coordinates. */
export function groupShapesByPage(records: CowartRecords): CowartShape[][] {
  const compareByIndex = ([, a]: [string, JsonObject], [, b]: [string, JsonObject]): number =>
    compareStrings(textField(a, "index") ?? "", textField(b, "index") ?? "");
  const sortedRecords = [...records].sort(compareByIndex);
  const childrenByParentId = new Map<string, CowartShape[]>();
  for (const [id, record] of sortedRecords) {
    if (record.typeName !== "shape") continue;
    const path = ["store", id];
    const transform = {
      x: readNumber(record, "x", path),
      y: readNumber(record, "y", path),
      rotation: readNumber(record, "rotation", path, 0),
    };
    const [type = "", parentId = ""] = [textField(record, "type"), textField(record, "parentId")];
    const shape = {
      id,
      type,
      parentId,
      transform,
      props: toJsonObject(record.props),
      meta: toJsonObject(record.meta),
      path,
    };
    const siblings = childrenByParentId.get(parentId) ?? [];
    childrenByParentId.set(parentId, siblings);
    siblings.push(shape);
  }

  const pageIds = sortedRecords.filter(([, { typeName }]) => typeName === "page").map(([id]) => id);
  const rootParentIds = [...childrenByParentId.keys()].filter(
    (id) => records.get(id)?.typeName !== "shape",
  );
  const pages = [...new Set([...pageIds, ...rootParentIds])].map((pageId) => {
    const shapes: CowartShape[] = [];
    const stack = childrenByParentId.get(pageId)?.toReversed() ?? [];
    childrenByParentId.delete(pageId);
    for (let parent = stack.pop(); parent; parent = stack.pop()) {
      shapes.push(parent);
      for (const child of childrenByParentId.get(parent.id)?.toReversed() ?? []) {
        const transform = {
          ...toPagePoint(parent.transform, child.transform),
          rotation: parent.transform.rotation + child.transform.rotation,
        };
        stack.push({ ...child, transform });
      }
      childrenByParentId.delete(parent.id);
    }
    return shapes;
  });
  const [unreachableShape] = [...childrenByParentId.values()].flat();
  if (unreachableShape)
    throw new InputError(
      [...unreachableShape.path, "parentId"],
      "forms a cycle, so the shape belongs to no page",
    );
  return pages.filter((shapes) => shapes.length);
}

/** Returns the `props` of the asset record that `props.assetId` refers to, or an empty object. */
export function getShapeAsset({ props }: CowartShape, records: CowartRecords): JsonObject {
  return toJsonObject(records.get(textField(props, "assetId") ?? "")?.props);
}

/** Returns the plain text of `props.richText`, or `props.text` in older tldraw versions. */
export function getShapeText({ props }: CowartShape): string {
  const toPlainText = (richTextNode: Json | undefined): string => {
    const [type, content] = [
      getOwnProperty(richTextNode, "type"),
      getOwnProperty(richTextNode, "content"),
    ];
    if (type === "hardBreak") return "\n";
    if (!Array.isArray(content)) return textField(toJsonObject(richTextNode), "text") ?? "";
    return content.map(toPlainText).join(type === "paragraph" || type === "heading" ? "" : "\n");
  };
  return toPlainText(props.richText) || (textField(props, "text") ?? "");
}
