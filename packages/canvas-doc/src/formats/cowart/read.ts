import { parseCanvasData } from "../../canvas-data/canvas-data.ts";
import type { Annotation } from "../../values/annotation.ts";
import { type CanvasEdge, createRelationEdge, type EdgeRelation } from "../../values/edge.ts";
import { computeBounds, getNodeRect } from "../../values/geometry.ts";
import { formatPath } from "../../values/input-error.ts";
import type { JsonObject } from "../../values/json.ts";
import { type CanvasNode, getNodeMetadata, textField } from "../../values/node.ts";
import { isSlot } from "../../values/slot.ts";
import { createImportWarning, type ImportedCanvas } from "../imported-canvas.ts";
import { type ConvertedShape, createArrowConverter, indexArrowBindings } from "./arrows.ts";
import { describeShape } from "./describe-shape.ts";
import { convertShapeToNode } from "./nodes.ts";
import { type CowartRecords, type CowartShape, groupShapesByPage } from "./shapes.ts";

type ConvertedPage = { nodes: CanvasNode[]; edges: CanvasEdge[] };
type WarningReporter = (shape: CowartShape, problem: string) => void;

const PAGE_GAP = 400;

export function readCowartCanvas(records: CowartRecords): ImportedCanvas {
  const warnings = [...records]
    .filter(([id, { typeName }]) => id.startsWith("shape:") && typeName !== "shape")
    .map(([id]) =>
      createImportWarning(
        ["store", id, "typeName"],
        'does not have the typeName "shape", and was skipped',
        `The record "${id}"`,
      ),
    );
  const reportWarning: WarningReporter = (shape, problem) =>
    warnings.push(createImportWarning(shape.path, problem, describeShape(shape, records)));
  const bindings = indexArrowBindings(records);
  const shapeLists = groupShapesByPage(records);
  const pages = shapeLists.map((shapes) => convertPage(shapes, records, bindings, reportWarning));
  if (pages.length > 1)
    warnings.push(
      createImportWarning(
        ["store"],
        `has ${pages.length} pages, which were arranged from left to right`,
        "The file",
      ),
    );
  layOutPages(pages);

  const nodes = pages.flatMap((page) => page.nodes);
  const canvasData = parseCanvasData({ nodes, edges: pages.flatMap((page) => page.edges) });
  const shapesById = new Map(shapeLists.flat().map((shape) => [shape.id, shape]));
  const localFiles = nodes.flatMap(({ id, type, data }) => {
    const file = type === "link" ? undefined : textField(data, "url");
    if (!file || /^(https?|data):/i.test(file)) return [];
    const shape = shapesById.get(id) as CowartShape;
    return { nodeId: id, file, path: formatPath(shape.path), name: describeShape(shape, records) };
  });
  return { format: "cowart", canvasData, warnings, localFiles };
}

function convertPage(
  shapes: CowartShape[],
  records: CowartRecords,
  bindings: Map<string, JsonObject>,
  reportWarning: WarningReporter,
): ConvertedPage {
  const convertedShapes = new Map<string, ConvertedShape>();
  shapes.forEach((shape, zIndex) => {
    const node = convertShapeToNode(shape, records);
    if (node) convertedShapes.set(shape.id, { shape, node, zIndex });
    const lossDescription = describeConversionLoss(shape, node);
    if (lossDescription) reportWarning(shape, lossDescription);
  });
  const nodes = [...convertedShapes.values()].map(({ node }) => node);
  const edges = [...convertedShapes.values()].flatMap((convertedShape) =>
    createRelationEdges(convertedShape, convertedShapes, reportWarning),
  );

  const convertArrow = createArrowConverter(convertedShapes, bindings);
  for (const arrow of shapes.filter(({ type }) => type === "arrow")) {
    const { annotation, edge, node } = convertArrow(arrow);
    if (annotation)
      addAnnotation(
        (convertedShapes.get(annotation.sourceNodeId) as ConvertedShape).node,
        annotation,
      );
    else if (edge) edges.push(edge);
    else
      reportWarning(
        arrow,
        `points at no image: ${node ? "only its text was imported" : "it was skipped"}`,
      );
    if (node) nodes.push(node);
  }
  return { nodes, edges };
}

function describeConversionLoss(
  { type, transform, props }: CowartShape,
  node: CanvasNode | undefined,
): string | undefined {
  if (type === "arrow") return undefined;
  if (type === "group") return "was ungrouped: its shapes were imported individually";
  if (!node) return "has no equivalent node type, and was skipped";
  if ((type === "image" || type === "video") && !node.data.url)
    return "has no file: its asset is missing";
  const lostProperties = [
    transform.rotation && "rotation",
    props.crop && "crop",
    (props.flipX || props.flipY) && "flip",
    node.type === "text" && type === "geo" && props.geo !== "rectangle" && "outline",
  ].filter(Boolean);
  return lostProperties.length
    ? `was imported without its ${lostProperties.join(" and ")}`
    : undefined;
}

/** Creates a `fill` edge for an image in an AI image holder, and a `revision` edge for an edit. */
function createRelationEdges(
  { shape, node }: ConvertedShape,
  convertedShapes: Map<string, ConvertedShape>,
  reportWarning: WarningReporter,
): CanvasEdge[] {
  if (node.type !== "image") return [];
  const edges: CanvasEdge[] = [];
  const addEdge = (source: string, relation: EdgeRelation): number =>
    edges.push(createRelationEdge(`${relation}:${node.id}`, source, node.id, relation));

  const slotNode = convertedShapes.get(
    textField(shape.meta, "cowartGeneratedForAiImageHolder") ?? shape.parentId,
  )?.node;
  if (slotNode && isSlot(slotNode)) {
    slotNode.data.status = "completed";
    addEdge(slotNode.id, "fill");
  }
  const revisionOf = textField(shape.meta, "cowartAnnotationSourceShapeId");
  if (revisionOf) {
    node.data.metadata = {
      ...getNodeMetadata(node),
      revisionOf,
      sourceNodeId: revisionOf,
      sourceNodeIds: [revisionOf],
    };
    if (convertedShapes.has(revisionOf)) addEdge(revisionOf, "revision");
    else reportWarning(shape, "is an edit of an image that is not on its page");
  }
  return edges;
}

function addAnnotation(image: CanvasNode, annotation: Annotation): void {
  const metadata = getNodeMetadata(image);
  if (Array.isArray(metadata.annotations)) metadata.annotations.push(annotation);
  else image.data.metadata = { ...metadata, annotations: [annotation] };
}

/** Arranges the pages from left to right, `PAGE_GAP` apart. The first page is not moved. */
function layOutPages(pages: ConvertedPage[]): void {
  let nextPageX: number | undefined;
  for (const { nodes } of pages) {
    const bounds = computeBounds(nodes.map(getNodeRect));
    if (!bounds) continue;
    const offsetX = (nextPageX ?? bounds.x) - bounds.x;
    for (const { position } of nodes) position.x += offsetX;
    nextPageX = bounds.x + offsetX + bounds.width + PAGE_GAP;
  }
}
