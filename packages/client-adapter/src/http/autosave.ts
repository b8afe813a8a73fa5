import {
  type CanvasData,
  type CanvasDataInput,
  type Conflict,
  LOCAL_STATE_KEYS,
  mergeCanvasDataIncrementally,
  parseCanvasData,
  parseDataPath,
  pickProperties,
  runToCompletion,
} from "@gesso/canvas-doc";
import { GessoError, withClientErrors } from "@gesso/protocol";
import type { CanvasClient } from "./client.ts";

export interface AutosaveOptions {
  /** The result of `read()` that the host's state was loaded from. */
  base: { canvasRevision: string };
  /** Returns the host's current state. */
  getCanvasData(): CanvasDataInput;
  /** Must synchronously replace the host's state. It is called if others have made changes. */
  setCanvasData(canvasData: CanvasData): void;
  /** Called for each local edit that lost to a concurrent one. */
  onConflict?(conflict: Conflict): void;
  /** The paths under `data` of further strings that merge by character, such as `"prompt"`. */
  textFields?: string[];
}

/**
 * Returns a function that saves a host's state with `merge`, and merges the response into that
 * state. It tracks the base revision, because a save whose content lacks the changes of its base
 * would erase them. Calls run one at a time, and those that are waiting share one request.
 *
 * @param canvas The client of the canvas.
 * @param options The host's initial revision, and its accessors for its state.
 */
export function createAutosave(
  canvas: Pick<CanvasClient, "save">,
  options: AutosaveOptions,
): () => Promise<void> {
  const { textFields } = options;
  const namedFields = new Set(textFields?.map(parseDataPath));
  let { canvasRevision } = options.base;
  /** Content that the server may have applied, although no response has arrived. */
  let unconfirmedData: CanvasData | undefined;
  let lastSave: Promise<unknown> = Promise.resolve();
  let queuedSave: Promise<void> | undefined;

  const copyState = (): CanvasData =>
    withClientErrors(() => parseCanvasData(options.getCanvasData()));

  async function sendSave(sentData: CanvasData): Promise<void> {
    unconfirmedData = sentData;
    const result = await canvas
      .save(sentData, canvasRevision, { merge: true, textFields })
      .catch((error: unknown) => {
        if (error instanceof GessoError && isContentError(error)) unconfirmedData = undefined;
        throw error;
      });
    const conflicts = [...(result.conflicts ?? [])];
    if (result.canvasData) {
      // The host may have edited its state while the request was in flight.
      const task = mergeCanvasDataIncrementally([sentData, copyState(), result.canvasData], {
        winner: "latest",
        isNamedText: (_id, field) => namedFields.has(field),
        onConflict: (conflict) => conflicts.push(conflict),
      });
      options.setCanvasData(withLocalState(runToCompletion(task), options.getCanvasData()));
    }
    ({ canvasRevision } = result);
    unconfirmedData = undefined;
    for (const conflict of conflicts) options.onConflict?.(conflict);
  }

  async function saveState(): Promise<void> {
    queuedSave = undefined;
    // Only an identical request is recognized as a retry. A newer one would repeat its insertions.
    if (unconfirmedData) await sendSave(unconfirmedData);
    await sendSave(copyState());
  }

  return () => {
    if (!queuedSave) lastSave = queuedSave = lastSave.then(saveState, saveState);
    return queuedSave;
  };
}

/** Copies from `state` what a save does not store: the viewport, and keys such as `selected`. */
function withLocalState(merged: CanvasData, state: CanvasDataInput): CanvasData {
  function copyLocalKeys<T extends { id: string }>(items: T[], localItems: { id: string }[]): T[] {
    const localItemsById = new Map(localItems.map((item) => [item.id, item]));
    return items.map((item) => ({
      ...item,
      ...pickProperties(localItemsById.get(item.id), LOCAL_STATE_KEYS),
    }));
  }
  return {
    ...merged,
    nodes: copyLocalKeys(merged.nodes, state.nodes),
    edges: copyLocalKeys(merged.edges, state.edges ?? []),
    ...(state.viewport && { viewport: state.viewport }),
  };
}

/** Returns whether the server rejected the content itself, so that a retry cannot succeed. */
function isContentError({ code }: GessoError): boolean {
  return code === "invalid_input" || code === "too_large";
}
