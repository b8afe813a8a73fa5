import {
  applyWrites,
  CanvasDraft,
  type DocumentWrite,
  diffText,
  type EntryWrite,
  ensureSharedText,
  measureEncodedBytes,
  type NamedTextPredicate,
} from "@gesso/canvas-doc";
import { GessoError, withClientErrors } from "@gesso/protocol";
import type { Replica } from "../replica/replica.ts";
import { TYPING_ORIGIN } from "../yjs/origins.ts";

/** The estimated Yjs overhead of one item, excluding its key and its value. */
const ITEM_OVERHEAD_BYTES = 40;

export type LocalWriter = ReturnType<typeof createLocalWriter>;

export function isTextWrite(write: DocumentWrite): write is EntryWrite {
  return write.type === "text";
}

/** Checks permissions and limits before a local write, because Yjs cannot roll one back. */
export function createLocalWriter(
  { model, connection }: Pick<Replica, "model" | "connection">,
  isNamedText: NamedTextPredicate,
) {
  function assertWritable(bytes = 0): void {
    const writeError = connection.getWriteError();
    if (writeError) throw writeError;
    // A replica that already exceeds a limit needs further edits to get below it.
    if (connection.reconnectManager.fatalError?.code === "too_large") return;
    connection.unsavedWrites.assertCapacity(bytes, connection.getLimits());
  }

  /** Estimates the size of `writes` in an update. Sets `textEdits`, so each text is diffed once. */
  function measureWrites(writes: readonly DocumentWrite[]): number {
    const writtenTexts = new Map<string, string>();
    const items = writes.flatMap((write): unknown[] => {
      if (write.type === "setting") return [write.value];
      const { id, field, seed = "", value } = write;
      if (write.type !== "text") return [[id, field, value]];
      const key = `${id}/${field}`;
      const text = writtenTexts.get(key) ?? model.entries.getText(id, field)?.toString();
      writtenTexts.set(key, value as string);
      write.textEdits ??= diffText(text ?? seed, value as string);
      const insertions = write.textEdits.map(({ insert }) => insert);
      return text === undefined ? [key, seed, ...insertions] : insertions;
    });
    return measureEncodedBytes(items) + items.length * ITEM_OVERHEAD_BYTES;
  }

  function assertWithinLimits({ changes, writes }: CanvasDraft): void {
    assertWritable(measureWrites(writes));
    const addedNodeCount = changes.reduce(
      (sum, { kind, before, after }) =>
        sum + (kind === "node" ? Number(!before) - Number(!after) : 0),
      0,
    );
    const { nodes: maxNodes } = connection.getLimits();
    if (addedNodeCount > 0 && model.getNodeCount() + addedNodeCount > maxNodes) {
      throw new GessoError(
        "too_large",
        `A canvas holds at most ${maxNodes} nodes, but this edit would result in ${model.getNodeCount() + addedNodeCount}. Delete nodes or use another canvas.`,
      );
    }
  }

  /**
   * Atomically writes the changes from `buildDraft`.
   *
   * @param beforeWrite Called once they are validated. Returns the origin of the transaction.
   */
  function writeDraft<T>(
    buildDraft: (draft: CanvasDraft) => T,
    beforeWrite?: (draft: CanvasDraft) => typeof TYPING_ORIGIN | undefined,
  ): T {
    assertWritable();
    const draft = new CanvasDraft(model, isNamedText);
    const result = withClientErrors(() => buildDraft(draft));
    if (!draft.changes.length) return result;
    assertWithinLimits(draft);
    const origin = beforeWrite?.(draft) ?? null;
    // Seeded in a transaction of its own, because undo would otherwise delete the whole `Y.Text`.
    for (const write of origin === TYPING_ORIGIN ? draft.writes.filter(isTextWrite) : []) {
      const { id, field, seed = "" } = write;
      if (model.entries.getText(id, field)) continue;
      // A listener of that transaction may have edited the text, which invalidates `textEdits`.
      if (ensureSharedText(model, id, field, seed).toString() !== seed) write.textEdits = undefined;
    }
    applyWrites(model, draft.writes, origin);
    return result;
  }

  return { assertWritable, assertWithinLimits, writeDraft };
}
