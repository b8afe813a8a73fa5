import { type CanvasData, CanvasDraft, type Point } from "@gesso/canvas-doc";
import { type ApplyPlanResult, applyPlanWithHooks } from "@gesso/ops";
import { ensureOperationId, type PlanInput } from "../http/operation-calls.ts";
import type { Replica } from "../replica/replica.ts";
import { TYPING_ORIGIN } from "../yjs/origins.ts";
import { copyNodes } from "./clipboard.ts";
import { createEdits, type Edits } from "./edits.ts";
import { createLocalWriter } from "./local-writer.ts";
import { createSharedText, type SharedText } from "./shared-text.ts";
import { parseTextFields, parseTextPath, TextFieldRegistry, type TextPath } from "./text-fields.ts";
import { isTyping } from "./typing.ts";
import { createUndoHistory } from "./undo-history.ts";

export interface EditOptions {
  /** `false` excludes the edit from the undo history. Use it for programmatic edits. */
  undoable?: boolean;
  /** If the edit changes only texts, `true` groups and undoes it like `SharedText.set`. */
  typing?: boolean;
}

/** Creates a replica's edit methods. Each call is atomic, and adds one undo step. */
export function createEditing(
  replica: Replica,
  viewHooks: { getViewCenter(): Point; notifyTyping(): void },
) {
  const { doc, model } = replica;
  const context = { getViewCenter: viewHooks.getViewCenter, getNodeIds: replica.content.nodeIds };
  const textFields = new TextFieldRegistry();
  const writer = createLocalWriter(replica, textFields.has);
  const history = createUndoHistory(model, writer);

  function recordTyping(draft: CanvasDraft): typeof TYPING_ORIGIN {
    viewHooks.notifyTyping();
    history.recordTyping(draft);
    return TYPING_ORIGIN;
  }
  const writeTyping = (buildDraft: (draft: CanvasDraft) => void): void =>
    writer.writeDraft(buildDraft, recordTyping);

  /**
   * Applies several edits atomically.
   *
   * @param callback Makes the edits. Until it returns, only `draft` reflects them.
   */
  function edit<T>(
    callback: (edits: Edits, draft: CanvasDraft) => T,
    { undoable = true, typing = false }: EditOptions = {},
  ): T {
    return writer.writeDraft(
      (draft) => callback(createEdits(draft, context), draft),
      (draft) => {
        if (undoable && typing && isTyping(draft)) return recordTyping(draft);
        if (undoable) history.recordChanges(draft.changes);
        return undefined;
      },
    );
  }
  const singleEditEntries = Object.keys(createEdits(new CanvasDraft(model), context)).map(
    (name) => [
      name,
      (...args: never[]) =>
        edit((edits) => (edits[name as keyof Edits] as (...args: never[]) => unknown)(...args)),
    ],
  );

  return {
    ...(Object.fromEntries(singleEditEntries) as Edits),
    edit,
    /** Applies the plan `input` locally as this user. It works offline, and skips the policy. */
    apply(
      input: PlanInput,
      { undoable = true }: Pick<EditOptions, "undoable"> = {},
    ): ApplyPlanResult {
      // A plan with an explicit `operationId` must have the same digest in every viewport.
      const positionedInput =
        input.operationId || input.metadata?.canvasAgentViewport
          ? input
          : { viewportCenter: viewHooks.getViewCenter(), ...input };
      return applyPlanWithHooks(doc, ensureOperationId(positionedInput), {
        actor: replica.getActor() ?? { person: "local" },
        isNamedText: textFields.has,
        beforeWrite(draft) {
          writer.assertWithinLimits(draft);
          if (undoable) history.recordChanges(draft.changes);
        },
      });
    },
    copy: (ids: Iterable<string>): CanvasData => copyNodes(model, ids),
    /** Returns the string at `path` under the `data` of the node `id`, which merges by character. */
    text: (id: string, path: TextPath = "text"): SharedText =>
      createSharedText({ model, textFields, writeTyping }, id, parseTextPath(path)),
    /** Makes this replica write the strings at `paths` by character, in every node. */
    addTextFields(paths: readonly TextPath[]): void {
      for (const keys of parseTextFields(paths)) textFields.add(keys);
    },
    history: history.state,
    undo: history.undo,
    redo: history.redo,
  };
}
