import { parseCanvasDataIncrementally } from "../../canvas-data/canvas-data.ts";
import { type IncrementalTask, mapIncrementally } from "../../values/incremental-task.ts";
import { formatPath, InputError, withErrorPath } from "../../values/input-error.ts";
import { copyJson, type Json, type JsonObject, toJsonObject } from "../../values/json.ts";
import {
  MAX_COORDINATE,
  requireNonEmptyString,
  requireNumbers,
  requireObject,
  textField,
} from "../../values/node.ts";
import {
  createImportWarning,
  createUnknownTypeWarning,
  type ImportedCanvas,
  type LocalFile,
} from "../imported-canvas.ts";
import {
  EDGE_FIELD_MAPPINGS,
  getNodeFieldMappings,
  isJsonCanvasNodeType,
  partitionFields,
  wrapIfNotEmpty,
} from "./fields.ts";
import { restoreRelativePositions } from "./sub-flows.ts";

const MEDIA_FILE_PATTERN = /\.(png|jpe?g|gif|webp|avif|svg|mp4|m4v|mov|webm|mkv|ogv)$/i;

export function* readJsonCanvasIncrementally({
  nodes,
  edges,
  ...otherFields
}: JsonObject): IncrementalTask<ImportedCanvas> {
  const { gesso, ...unknownFields } = copyJson(otherFields);
  const { viewport, extras } = toJsonObject(gesso);
  const parsed = yield* parseCanvasDataIncrementally({
    nodes: yield* readListIncrementally("nodes", nodes, fromJsonCanvasNode),
    edges: yield* readListIncrementally("edges", edges, fromJsonCanvasEdge),
    viewport,
    ...wrapIfNotEmpty("extras", {
      ...toJsonObject(extras),
      ...wrapIfNotEmpty("jsonCanvas", unknownFields),
    }),
  });

  const nodeIds = new Set(parsed.nodes.map(({ id }) => id));
  const warnings = parsed.nodes.flatMap(({ data }, index) => {
    const type = textField(toJsonObject(data.jsonCanvas), "type");
    return type === undefined ? [] : createUnknownTypeWarning(index, type);
  });
  const connectedEdges = parsed.edges.filter(({ source, target }, index) => {
    const missingId = [source, target].find((id) => !nodeIds.has(id));
    if (missingId)
      warnings.push(
        createImportWarning(
          ["edges", index],
          `refers to node "${missingId}", which is not in the file, so it was skipped`,
        ),
      );
    return !missingId;
  });
  const localFiles = parsed.nodes.flatMap(({ id, data }, index) => {
    const fileNode = (nodes as JsonObject[])[index];
    const fileName =
      (fileNode?.type === "file" && textField(fileNode, "file")?.toWellFormed()) || "";
    if (!MEDIA_FILE_PATTERN.test(fileName) || /^https?:/i.test(fileName)) return [];
    const localFile: LocalFile = { nodeId: id, file: fileName, path: formatPath(["nodes", index]) };
    return data.url ? { ...localFile, optional: true as const } : localFile;
  });
  return {
    format: "jsoncanvas",
    canvasData: {
      ...parsed,
      nodes: restoreRelativePositions(parsed.nodes, nodes as JsonObject[]),
      edges: connectedEdges,
    },
    warnings,
    localFiles,
  };
}

function* readListIncrementally(
  listName: string,
  list: Json | undefined,
  readItem: (item: JsonObject) => JsonObject,
): IncrementalTask<JsonObject[]> {
  if (list === undefined || list === null) return [];
  if (!Array.isArray(list)) throw new InputError([listName], "must be an array");
  return yield* mapIncrementally(list, (item, index) =>
    withErrorPath([listName, index], () => readItem(requireObject(copyJson(item)))),
  );
}

function fromJsonCanvasNode(node: JsonObject): JsonObject {
  const { id, type: _type, x: _x, y: _y, width: _width, height: _height, gesso, ...fields } = node;
  const fileType = requireNonEmptyString(node, "type");
  requireNumbers(node, [], ["x", "y"], -MAX_COORDINATE);
  requireNumbers(node, [], ["width", "height"], 0);
  const extension = dropMediaIfFileChanged(toJsonObject(gesso), fields.file);
  const type = textField(extension, "type") ?? fileType;
  const [mappedFields, unmappedFields] = partitionFields(
    fields,
    getNodeFieldMappings(fileType, type),
    "import",
  );
  if (!isJsonCanvasNodeType(fileType)) unmappedFields.type = fileType;
  for (const key of ["text", "file", "title"])
    if (mappedFields[key] === toJsonObject(extension.standIn)[key === "title" ? "label" : key])
      delete mappedFields[key];

  // `gesso.exact` applies only if it still rounds to the file's value, which may have been edited.
  const readDimension = (key: string): number => {
    const fileValue = node[key] as number;
    const exactValue = toJsonObject(extension.exact)[key];
    if (!Number.isInteger(fileValue)) unmappedFields[key] = fileValue;
    return typeof exactValue === "number" && Math.round(exactValue) === fileValue
      ? exactValue
      : fileValue;
  };
  return {
    ...toJsonObject(extension.node),
    id,
    type,
    position: { x: readDimension("x"), y: readDimension("y") },
    size: { width: readDimension("width"), height: readDimension("height") },
    data: {
      ...toJsonObject(extension.data),
      ...mappedFields,
      ...wrapIfNotEmpty("jsonCanvas", unmappedFields),
    },
  };
}

/** If `file` differs from the exported one, drops the node's media type, `url` and `assetId`. */
function dropMediaIfFileChanged(extension: JsonObject, file: Json | undefined): JsonObject {
  const exportedFile = toJsonObject(extension.standIn).file;
  if (exportedFile === undefined || exportedFile === file) return extension;
  const { type: _type, data, ...otherFields } = extension;
  const { url: _url, assetId: _assetId, file: _file, ...remainingData } = toJsonObject(data);
  return { ...otherFields, data: remainingData };
}

function fromJsonCanvasEdge(edge: JsonObject): JsonObject {
  const { id, fromNode: _from, toNode: _to, gesso, ...fields } = edge;
  const { type = "reference", ...extension } = toJsonObject(gesso);
  const [mappedFields, unmappedFields] = partitionFields(fields, EDGE_FIELD_MAPPINGS, "import");
  return {
    ...toJsonObject(extension.edge),
    id,
    source: requireNonEmptyString(edge, "fromNode"),
    target: requireNonEmptyString(edge, "toNode"),
    type: type ?? undefined,
    ...wrapIfNotEmpty("data", {
      ...toJsonObject(extension.data),
      ...mappedFields,
      ...wrapIfNotEmpty("jsonCanvas", unmappedFields),
    }),
  };
}
