import { parseCanvasDataIncrementally } from "../../canvas-data/canvas-data.ts";
import { addMissingFillEdges } from "../../canvas-data/put-canvas-data.ts";
import { type IncrementalTask, runToCompletion } from "../../values/incremental-task.ts";
import { InputError } from "../../values/input-error.ts";
import { getOwnProperty } from "../../values/json.ts";
import type { NodeInput } from "../../values/node.ts";
import { createImportWarning, type ImportedCanvas } from "../imported-canvas.ts";
import { parseJsonFile } from "../json-file.ts";
import { collectCanvasDataWarnings } from "./warnings.ts";

export interface CanvasReadOptions<HostNode = never> {
  /** Converts one node from the host application's schema to a Gesso node. */
  toCanvas?(node: HostNode): NodeInput;
}

/** Imports `value`, which is `canvasData` as an object or as JSON text from a database column. */
export function readCanvasData<HostNode>(
  value: unknown,
  options: CanvasReadOptions<HostNode> = {},
): ImportedCanvas {
  return runToCompletion(readCanvasDataIncrementally(value, options));
}

export function* readCanvasDataIncrementally<HostNode>(
  value: unknown,
  options: CanvasReadOptions<HostNode>,
): IncrementalTask<ImportedCanvas> {
  const input = typeof value === "string" ? parseJsonFile(value) : value;
  const nodes = getOwnProperty(input, "nodes");
  const mappedInput = Array.isArray(nodes) && {
    ...(input as object),
    nodes: (nodes as HostNode[]).map((node, index) => applyNodeMapping(node, index, options)),
  };
  const canvasData = yield* parseCanvasDataIncrementally(mappedInput || input);
  const unknownKeys = Object.keys(input as object).filter(
    (key) => !(key in canvasData) && getOwnProperty(input, key) !== null,
  );
  const warnings = [
    ...unknownKeys.map((key) =>
      createImportWarning([key], "is not a canvasData field, and was ignored"),
    ),
    ...collectCanvasDataWarnings(canvasData),
  ];
  return {
    format: "canvasdata",
    canvasData: addMissingFillEdges(canvasData),
    warnings,
    localFiles: [],
  };
}

function applyNodeMapping<HostNode>(
  node: HostNode,
  index: number,
  options: CanvasReadOptions<HostNode>,
): unknown {
  try {
    return options.toCanvas ? options.toCanvas(node) : node;
  } catch (error) {
    const reason = String(error).replace(/\.$/, "");
    throw new InputError(["nodes", index], `could not be mapped: toCanvas threw ${reason}`);
  }
}
