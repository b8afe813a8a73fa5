import type { CanvasData } from "../canvas-data/canvas-data.ts";
import { type FieldPath, formatPath } from "../values/input-error.ts";

export const IMPORT_FORMATS = ["jsoncanvas", "canvasdata", "cowart"] as const;
export type ImportFormat = (typeof IMPORT_FORMATS)[number];

/** Reports content that an import dropped or changed. `path` is its location in the file. */
export type ImportWarning = { path: string; message: string };

/** A reference from an imported canvas to an image or video file on the local file system. */
export type LocalFile = {
  nodeId: string;
  file: string;
  path: string;
  /** A human-readable description for warnings, where `path` would not identify the node. */
  name?: string;
  /** Set if the node also has a URL, so a missing file causes no warning. */
  optional?: true;
};

export interface ImportedCanvas {
  format: ImportFormat;
  canvasData: CanvasData;
  warnings: ImportWarning[];
  localFiles: LocalFile[];
}

/**
 * Creates a warning with the message "<name> <problem>.". `name` defaults to the formatted path.
 */
export function createImportWarning(
  pathSegments: FieldPath,
  problem: string,
  name?: string,
): ImportWarning {
  const path = formatPath(pathSegments);
  return { path, message: `${name ?? path} ${problem}.` };
}

/** Creates a warning for each of `files` that is required but was not uploaded. */
export function createMissingFileWarnings(files: LocalFile[]): ImportWarning[] {
  return files
    .filter(({ optional }) => !optional)
    .map(({ path, file, name }) =>
      createImportWarning(
        [path],
        `refers to the file "${file}", which was not included in the import`,
        name,
      ),
    );
}

/** Creates the warning for `nodes[index]`, whose `type` the file's format does not define. */
export function createUnknownTypeWarning(index: number, type: string): ImportWarning {
  const problem = `is "${type}", which this format does not define: the node is imported, but may render as blank`;
  return createImportWarning(["nodes", index, "type"], problem);
}
