import { hashJson } from "@gesso/canvas-doc";

/** Derives a deterministic id, so that replicas that apply the same plan create the same nodes. */
export function deriveId(
  kind: "node" | "edge" | "annotation",
  operationId: string,
  ...parts: string[]
): string {
  return `${kind}_${hashJson([operationId, ...parts]).slice(0, 20)}`;
}
