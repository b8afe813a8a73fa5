import type { CanvasData } from "../../canvas-data/canvas-data.ts";
import { placeNodes } from "../../read/hierarchy.ts";
import type { CanvasEdge } from "../../values/edge.ts";
import { getNodeRect } from "../../values/geometry.ts";
import { type IncrementalTask, mapIncrementally } from "../../values/incremental-task.ts";
import { type JsonObject, toJsonObject } from "../../values/json.ts";
import { type CanvasNode, textField } from "../../values/node.ts";
import {
  EDGE_FIELD_MAPPINGS,
  getNodeFieldMappings,
  partitionFields,
  wrapIfNotEmpty,
} from "./fields.ts";

export interface CanvasWriteOptions {
  /** For JSON Canvas: returns the vault-relative path of a local copy of the node's `data.url`. */
  fileOf?(node: CanvasNode): string | undefined;
}

export function* writeJsonCanvasIncrementally(
  { nodes, edges, viewport, extras }: CanvasData,
  { fileOf }: CanvasWriteOptions,
): IncrementalTask<JsonObject> {
  const { jsonCanvas, ...otherFields } = extras ?? {};
  return {
    nodes: yield* mapIncrementally(placeNodes(nodes), (node) =>
      toJsonCanvasNode(node, fileOf?.(node) ?? textField(node.data, "file")),
    ),
    edges: yield* mapIncrementally(edges, toJsonCanvasEdge),
    ...toJsonObject(jsonCanvas),
    ...wrapIfNotEmpty("gesso", {
      ...(viewport && { viewport }),
      ...wrapIfNotEmpty("extras", otherFields),
    }),
  };
}

/** Returns the closest of JSON Canvas's four node types, or the plugin type that was imported. */
function toJsonCanvasType({ type, data }: CanvasNode, file: string | undefined): string {
  if (toJsonObject(data.jsonCanvas).type === type || type === "text" || type === "group")
    return type;
  if (type === "agent-slot") return "group";
  if (file !== undefined) return "file";
  return textField(data, "url") === undefined ? "text" : "link";
}

function toJsonCanvasNode(node: CanvasNode, file: string | undefined): JsonObject {
  const {
    id,
    type: nodeType,
    position,
    positionAbsolute,
    size: _size,
    data,
    ...otherFields
  } = node;
  const type = toJsonCanvasType(node, file);
  const [mappedFields, { jsonCanvas, ...unmappedFields }] = partitionFields(
    data,
    getNodeFieldMappings(type, nodeType),
    "export",
  );
  const preservedFields = toJsonObject(jsonCanvas);

  // JSON Canvas requires integers. A fraction is written only if it was imported and is unchanged.
  const [rect, exactValues]: [JsonObject, JsonObject] = [{}, {}];
  for (const [key, value] of Object.entries(getNodeRect(node))) {
    rect[key] = preservedFields[key] === value ? value : Math.round(value);
    if (rect[key] !== value) exactValues[key] = value;
  }
  const placeholders: JsonObject = {};
  // JSON Canvas requires `text` on a text node, so its title, label or type is substituted.
  if (type === "text" && mappedFields.text === undefined)
    placeholders.text =
      textField(data, "title") ?? textField(data, "label") ?? (nodeType === "text" ? "" : nodeType);
  const groupLabel =
    type === "group" && mappedFields.label === undefined && textField(data, "label");
  if (groupLabel) placeholders.label = groupLabel;
  // The exported path is recorded, so that a later import can detect that `file` was changed.
  if (type === "file" && file !== undefined && data.url !== undefined) {
    placeholders.file = file;
    if (data.file !== undefined) unmappedFields.file = data.file;
  }
  const gesso = {
    ...(type !== nodeType && { type: nodeType }),
    ...wrapIfNotEmpty("data", unmappedFields),
    ...wrapIfNotEmpty("node", otherFields),
    ...(positionAbsolute && { relativePosition: position }),
    ...wrapIfNotEmpty("exact", exactValues),
    ...wrapIfNotEmpty("standIn", placeholders),
  };
  return mergeWithPreservedFields(preservedFields, {
    id,
    type,
    ...mappedFields,
    ...placeholders,
    ...rect,
    ...wrapIfNotEmpty("gesso", gesso),
  });
}

function toJsonCanvasEdge({
  id,
  source,
  target,
  type,
  data,
  ...otherFields
}: CanvasEdge): JsonObject {
  const [mappedFields, { jsonCanvas, ...unmappedFields }] = partitionFields(
    data ?? {},
    EDGE_FIELD_MAPPINGS,
    "export",
  );
  const gesso = {
    ...(type !== "reference" && { type: type ?? null }),
    ...wrapIfNotEmpty("data", unmappedFields),
    ...wrapIfNotEmpty("edge", otherFields),
  };
  const endpoints = { id, fromNode: source, toNode: target };
  return mergeWithPreservedFields(toJsonObject(jsonCanvas), {
    ...endpoints,
    ...mappedFields,
    ...wrapIfNotEmpty("gesso", gesso),
  });
}

/** `fields` is spread twice, so that its keys come first in the output and its values win. */
function mergeWithPreservedFields(preservedFields: JsonObject, fields: JsonObject): JsonObject {
  return { ...fields, ...preservedFields, ...fields };
}
