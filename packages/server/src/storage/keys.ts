import type { CanvasMetadata } from "../events/canvas-metadata.ts";
import { formatCanvasKey } from "../events/canvas-record.ts";

// A canvas id contains no "#", so these keys never collide with the key of a live canvas.

const TRASH_SUFFIX = "#trash";

/** A SQL condition on the column `key`. */
export const IS_TRASH_KEY_SQL = `key LIKE '%${TRASH_SUFFIX}'`;

/** Returns a key that matches one canvas, live or trashed, and never another with the same id. */
export function formatEpochKey({ tenant, id, epoch }: CanvasMetadata): string {
  return `${formatCanvasKey(tenant, id)}#${epoch}`;
}

/** Returns the key under which a trashed canvas is stored, which frees its id. */
export function formatTrashKey(state: CanvasMetadata): string {
  return formatEpochKey(state) + TRASH_SUFFIX;
}

/** Returns the key under which a canvas with `state` is stored. */
export function formatStorageKey(state: CanvasMetadata): string {
  return state.trashed ? formatTrashKey(state) : formatCanvasKey(state.tenant, state.id);
}

/** Removes the epoch from an epoch key or a trash key. */
export function toLiveKey(key: string): string {
  return key.replace(/#[^/]*$/, "");
}

/** Returns a SQL condition that matches `parameter` as a stored key or as an epoch key. */
export function formatKeyConditionSql(parameter: string, epochSql: string): string {
  // "#" and the epoch are 17 characters. Comparing `key` alone lets the query use its index.
  const liveKeySql = `substr(${parameter}, 1, abs(length(${parameter}) - 17))`;
  const trashKeySql = `${parameter} || '${TRASH_SUFFIX}'`;
  return `key IN (${parameter}, ${trashKeySql}, ${liveKeySql})
    AND (key IN (${parameter}, ${trashKeySql}) OR key || '#' || ${epochSql} = ${parameter})`;
}
