import { SpatialIndex } from "../../read/spatial-index.ts";
import type { Annotation } from "../../values/annotation.ts";
import type { CanvasEdge } from "../../values/edge.ts";
import { getNodeRect, inflateRect, type Point } from "../../values/geometry.ts";
import { type JsonObject, toJsonObject } from "../../values/json.ts";
import { type CanvasNode, getDefaultNodeSize, textField } from "../../values/node.ts";
import { getShapeColor } from "./nodes.ts";
import {
  type CowartRecords,
  type CowartShape,
  getShapeText,
  readPoint,
  toNormalizedShapePoint,
  toPagePoint,
} from "./shapes.ts";

export type ConvertedShape = { shape: CowartShape; node: CanvasNode; zIndex: number };

/** At most one field is set. None is set for an arrow that has no target and no text. */
type ConvertedArrow = { annotation?: Annotation; edge?: CanvasEdge; node?: CanvasNode };

/** An arrow that ends within this many canvas units of an image counts as pointing at it. */
const SNAP_DISTANCE = 48;

const clampToUnitInterval = (value: number): number => Math.min(Math.max(value, 0), 1);

/** Maps `<arrow id>/<terminal>` to the binding's `props` and the bound shape's id, `toId`. */
export function indexArrowBindings(records: CowartRecords): Map<string, JsonObject> {
  const bindings = [...records.values()].filter(({ typeName }) => typeName === "binding");
  return new Map(
    bindings.map(({ fromId, toId, props }) => [
      `${fromId}/${toJsonObject(props).terminal}`,
      { ...toJsonObject(props), toId },
    ]),
  );
}

/** Returns a function that converts the arrows of the page that contains `convertedShapes`. */
export function createArrowConverter(
  convertedShapes: Map<string, ConvertedShape>,
  bindings: Map<string, JsonObject>,
): (arrow: CowartShape) => ConvertedArrow {
  const imageIndex = new SpatialIndex((id) => convertedShapes.get(id)?.node);
  for (const [id, { node }] of convertedShapes)
    if (node.type === "image") imageIndex.invalidate(id);

  /** A bound terminal is computed from its shape, because the point in the arrow may be stale. */
  function resolveTerminal(
    arrow: CowartShape,
    terminal: string,
  ): { point: Point; boundShape?: ConvertedShape } {
    const binding = bindings.get(`${arrow.id}/${terminal}`);
    const boundShape = convertedShapes.get(textField(binding, "toId") ?? "");
    if (!binding || !boundShape)
      return {
        point: toPagePoint(
          arrow.transform,
          readPoint(arrow.props, terminal, [...arrow.path, "props"]),
        ),
      };
    const { x, y } = binding.normalizedAnchor
      ? readPoint(binding, "normalizedAnchor", arrow.path)
      : { x: 0.5, y: 0.5 };
    const { width, height } = boundShape.node.size;
    return {
      boundShape,
      point: toPagePoint(boundShape.shape.transform, { x: x * width, y: y * height }),
    };
  }

  /** Returns the nearest image within `SNAP_DISTANCE` of `point`. Ties go to the topmost. */
  function findImageNear(point: Point): ConvertedShape | undefined {
    const getDistance = ({ node }: ConvertedShape): number => {
      const { x, y, width, height } = getNodeRect(node);
      return Math.hypot(
        Math.max(x - point.x, 0, point.x - x - width),
        Math.max(y - point.y, 0, point.y - y - height),
      );
    };
    const candidates = imageIndex
      .search(inflateRect({ ...point, width: 0, height: 0 }, SNAP_DISTANCE))
      .map(({ id }) => convertedShapes.get(id) as ConvertedShape);
    return candidates.sort((a, b) => getDistance(a) - getDistance(b) || b.zIndex - a.zIndex)[0];
  }

  return (arrow) => {
    const { id, props, meta } = arrow;
    const isReversed = props.arrowheadEnd === "none" && (props.arrowheadStart ?? "none") !== "none";
    const [tail, tip] = [
      resolveTerminal(arrow, isReversed ? "end" : "start"),
      resolveTerminal(arrow, isReversed ? "start" : "end"),
    ];
    const [text, color] = [getShapeText(arrow) || undefined, getShapeColor(arrow)];
    const image = tip.boundShape?.node.type === "image" ? tip.boundShape : findImageNear(tip.point);
    if (tail.boundShape && tip.boundShape && !(meta.cowartAnnotationArrow && image)) {
      const endpoints = { source: tail.boundShape.node.id, target: tip.boundShape.node.id };
      return { edge: { id, ...endpoints, type: "reference", data: { label: text, color } } };
    }
    if (image) {
      const { x, y } = toNormalizedShapePoint(
        image.shape.transform,
        getNodeRect(image.node),
        tip.point,
      );
      const targetPoint = { x: clampToUnitInterval(x), y: clampToUnitInterval(y) };
      return {
        annotation: {
          id,
          sourceNodeId: image.node.id,
          type: "arrow-note",
          text,
          targetPoint,
          color,
        },
      };
    }
    return text
      ? {
          node: {
            id,
            type: "text",
            position: tail.point,
            size: getDefaultNodeSize("text"),
            data: { text, color },
          },
        }
      : {};
  };
}
