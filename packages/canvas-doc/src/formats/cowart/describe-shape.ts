import { textField } from "../../values/node.ts";
import { type CowartRecords, type CowartShape, getShapeAsset, getShapeText } from "./shapes.ts";

const MAX_EXCERPT_LENGTH = 30;

/** Display names for the tldraw shape types whose own names users would not recognize. */
const DISPLAY_NAME_BY_TYPE = new Map([
  ["", "shape"],
  ["draw", "freehand stroke"],
  ["geo", "shape"],
]);

/** Describes `shape` by its type, text and position, because Cowart's UI does not show ids. */
export function describeShape(shape: CowartShape, records: CowartRecords): string {
  const { type, transform, props } = shape;
  const text =
    getShapeText(shape) ||
    textField(getShapeAsset(shape, records), "name") ||
    textField(props, "name") ||
    "";
  const characters = [...text.trim().replace(/\s+/g, " ")];
  const excerpt =
    characters.slice(0, MAX_EXCERPT_LENGTH).join("") +
    (characters.length > MAX_EXCERPT_LENGTH ? "…" : "");
  const coordinates = `(${Math.round(transform.x)}, ${Math.round(transform.y)})`;
  return `The ${DISPLAY_NAME_BY_TYPE.get(type) ?? type}${excerpt && ` "${excerpt}"`} at ${coordinates}`;
}
