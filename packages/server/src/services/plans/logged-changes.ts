import { type CanvasModel, type Change, findEmptyParent, readField } from "@gesso/canvas-doc";
import { loadCanvasAtSequence } from "../../documents/load-canvas.ts";
import type { TypedEvent } from "../../events/event.ts";
import type { Commit } from "../../rooms/commit.ts";

/**
 * Returns the changes of `event`, with the `nullSide` and `emptyParent` that format 2 did not log.
 * There, a node had a null or an empty container only if it was created with one. Only the document
 * at that event can tell whether it still did, so it is loaded if a change is ambiguous.
 */
export async function loadLoggedChanges(
  commit: Commit,
  { seq, detail: { changes } }: TypedEvent<"plan">,
): Promise<Change[]> {
  if (seq > commit.storedRecord.head.seq) return changes;
  const canvas = await commit.getDocument();
  const earlierCanvases = new Map<number, CanvasModel>();
  async function loadNode(id: string, sequence: number) {
    const earlierCanvas =
      earlierCanvases.get(sequence) ??
      (await loadCanvasAtSequence(commit.log, commit.storedRecord.key, sequence));
    earlierCanvases.set(sequence, earlierCanvas);
    return earlierCanvas.getStoredNode(id);
  }

  const completedChanges: Change[] = [];
  for (const loggedChange of changes) {
    const change = { ...loggedChange };
    completedChanges.push(change);
    if (change.kind !== "field" && change.kind !== "annotation") continue;
    const { created } = canvas.getNodeEntries(change.id);
    if (!change.emptyParent && findEmptyParent(created, change))
      change.emptyParent = findEmptyParent(await loadNode(change.id, seq - 1), change);
    if (change.kind !== "field" || change.nullSide || readField(created, change.field) !== null)
      continue;
    for (const [side, sequence] of [
      ["before", seq - 1],
      ["after", seq],
    ] as const) {
      if (
        change[side] === null &&
        readField(await loadNode(change.id, sequence), change.field) === null
      )
        change.nullSide = side;
    }
  }
  return completedChanges;
}
