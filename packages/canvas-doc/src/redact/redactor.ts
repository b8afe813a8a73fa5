import * as Y from "yjs";
import type { EntryRef } from "../layout/entry-keys.ts";
import { EntryMasks } from "../layout/entry-masks.ts";
import { ROOT_FIELD, readField, withField } from "../layout/fields.ts";
import type { EntityRef } from "../layout/merge-rules.ts";
import { createStoredPlaceholder, PLACEHOLDER } from "../layout/placeholders.ts";
import type { CanvasModel } from "../read/model.ts";
import type { JsonObject } from "../values/json.ts";
import { getItemValue } from "../yjs/map-items.ts";
import { copyItemWithContent, createBlankContent } from "../yjs/replace-content.ts";
import type { Struct } from "../yjs/structs.ts";
import {
  EDGE_SKELETON_FIELDS,
  formatEntityKey,
  getVisibility,
  isEntryInUse,
  readCurrentLayout,
  type Visibility,
} from "./visibility.ts";

/**
 * Replaces the content that a document stores and that is not part of its canvas: deleted nodes and
 * edges, detached edges, and overridden values. Struct ids do not change, so the result resolves to
 * the same canvas and merges with other replicas. The document must not change while it is in use.
 */
export class Redactor {
  /** True once it has replaced content of a deleted node, or of a deleted or detached edge. */
  hasRedactedHiddenEntity = false;
  readonly #canvas: CanvasModel;
  readonly #isPermanent: boolean;
  readonly #masksByKey = new Map<string, EntryMasks | undefined>();

  /**
   * @param mode A `permanent` redaction is stored, so it deletes the entries that are not in use. A
   * `replica` only blanks them, because a replica that gains write access uploads its deletions.
   */
  constructor(canvas: CanvasModel, mode: "replica" | "permanent") {
    this.#canvas = canvas;
    this.#isPermanent = mode === "permanent";
  }

  /** Returns the entry that `struct` is the value of, or is a part of the text of. */
  identify(struct: Struct): EntryRef | undefined {
    if (!(struct instanceof Y.Item) || struct.deleted) return undefined;
    const item = struct.parent instanceof Y.Text ? struct.parent._item : struct;
    const isValue = item !== struct || struct.content instanceof Y.ContentAny;
    return item && isValue ? this.#canvas.entries.identify(item) : undefined;
  }

  /** Returns `struct`, or a copy of it with other content, which is only fit for encoding. */
  redactStruct(struct: Struct): Struct {
    const entry = this.identify(struct);
    const content = entry && this.#redactContent(struct as Y.Item, entry);
    return content ? copyItemWithContent(struct as Y.Item, content) : struct;
  }

  #redactContent(item: Y.Item, entry: EntryRef): Y.Item["content"] | undefined {
    const visibility = getVisibility(this.#canvas, entry);
    const isTextItem = item.parent instanceof Y.Text;
    if (!isEntryInUse(entry, visibility)) {
      this.hasRedactedHiddenEntity = true;
      return this.#replaceUnusedItem(item, entry, visibility);
    }
    const masks = this.#getMasks(entry);
    if (masks?.isShadowed(entry.field)) return this.#replaceUnusedItem(item, entry, visibility);
    if (!masks || isTextItem || entry.type === "text") return undefined;
    const value = masks.redactStoredValue(
      entry.field,
      this.#isPermanent ? createStoredPlaceholder : () => PLACEHOLDER,
    );
    return value === getItemValue(item) ? undefined : new Y.ContentAny([value]);
  }

  #replaceUnusedItem(item: Y.Item, entry: EntryRef, visibility: Visibility): Y.Item["content"] {
    if (visibility === "detached" && entry.field === ROOT_FIELD)
      return new Y.ContentAny([toEdgeSkeleton(getItemValue(item))]);
    if (this.#isPermanent) return new Y.ContentDeleted(item.length);
    return entry.field === ROOT_FIELD
      ? new Y.ContentAny([{}])
      : createBlankContent(item, PLACEHOLDER);
  }

  /** Returns undefined for a node or edge that has only its `created` value. */
  #getMasks(entity: EntityRef): EntryMasks | undefined {
    return this.#masksByKey.getOrInsertComputed(formatEntityKey(entity), () => {
      const entries = readCurrentLayout(this.#canvas, entity);
      return entries.edits.size || entries.texts.size ? new EntryMasks(entity, entries) : undefined;
    });
  }
}

function toEdgeSkeleton(edge: unknown): JsonObject {
  return EDGE_SKELETON_FIELDS.reduce(
    (skeleton, field) => withField(skeleton, field, readField(edge, field)),
    {},
  );
}
