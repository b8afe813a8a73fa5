import type { Size } from "../../values/geometry.ts";
import type { JsonObject } from "../../values/json.ts";
import { type CanvasNode, textField } from "../../values/node.ts";
import {
  type CowartRecords,
  type CowartShape,
  getShapeAsset,
  getShapeText,
  readNumber,
  toPagePoint,
} from "./shapes.ts";

const COLOR_BY_NAME = new Map<unknown, string>(
  Object.entries({
    red: "#e03131",
    "light-red": "#f87777",
    orange: "#e16919",
    yellow: "#f1ac4b",
    green: "#099268",
    "light-green": "#4cb05e",
    blue: "#4465e9",
    "light-blue": "#4ba1f1",
    violet: "#ae3ec9",
    "light-violet": "#e085f4",
  }),
);

export const getShapeColor = ({ props }: CowartShape): string | undefined =>
  COLOR_BY_NAME.get(props.color);

const NOTE_SIZE = 200;
const LINE_HEIGHT = 32;

/** Returns undefined for an unsupported type. Rotation is dropped, and the center is preserved. */
export function convertShapeToNode(
  shape: CowartShape,
  records: CowartRecords,
): CanvasNode | undefined {
  const content = convertShapeContent(shape, records);
  if (!content) return undefined;
  const [type, data] = content;
  const size = computeShapeSize(shape);
  const { transform, meta } = shape;
  const center = toPagePoint(transform, { x: size.width / 2, y: size.height / 2 });
  const { x, y } = transform.rotation
    ? { x: center.x - size.width / 2, y: center.y - size.height / 2 }
    : transform;
  const metadata = Object.keys(meta).length ? { cowart: meta } : undefined;
  return { id: shape.id, type, position: { x, y }, size, data: { ...data, metadata } };
}

function convertShapeContent(
  shape: CowartShape,
  records: CowartRecords,
): [type: string, data: JsonObject] | undefined {
  const { type, props, meta } = shape;
  const asset = getShapeAsset(shape, records);
  const [name, color] = [textField(props, "name"), getShapeColor(shape)];
  if (meta.cowartAiImageHolder === true) {
    const label = name || getShapeText(shape) || undefined;
    return ["agent-slot", { slotType: "image", status: "empty", label, filledNodeIds: [] }];
  }
  switch (type) {
    case "image":
    case "video": {
      const title = textField(props, "altText") || textField(asset, "name");
      return [
        type,
        { url: textField(asset, "src"), title, note: textField(meta, "cowartEditNotes") },
      ];
    }
    case "frame":
      return ["group", { title: name || undefined, color }];
    case "text":
    case "note":
    case "geo":
      return ["text", { text: getShapeText(shape), color }];
    case "bookmark":
    case "embed":
      return [
        "link",
        { url: textField(props, "url"), title: textField(asset, "title") || undefined },
      ];
  }
}

/** Estimates the height of a text shape from its line count, because tldraw does not store it. */
function computeShapeSize(shape: CowartShape): Size {
  const { type, props } = shape;
  const readDimension = (key: string, defaultValue?: number): number =>
    Math.abs(readNumber(props, key, [...shape.path, "props"], defaultValue));
  if (type === "text") {
    const lineCount = getShapeText(shape).split("\n").length;
    return {
      width: Math.max(readDimension("w", 0) * readDimension("scale", 1), NOTE_SIZE),
      height: (lineCount + 1) * LINE_HEIGHT,
    };
  }
  const defaultLength = type === "note" ? NOTE_SIZE * readDimension("scale", 1) : undefined;
  return {
    width: readDimension("w", defaultLength),
    height: readDimension("h", defaultLength) + readDimension("growY", 0),
  };
}
