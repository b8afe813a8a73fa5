import { loadCanvasData, readCanvas } from "@gesso/canvas-doc";
import { useStatus } from "@gesso/client-adapter/react";
import { History, LoaderCircle } from "lucide-react";
import { useEffect, useState } from "react";
import { formatTimestamp, useMessages } from "../i18n/messages.ts";
import { useBoard, useUiState } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { showSkippedRoots } from "../ui/skipped-roots.tsx";
import { getErrorMessage, runWithErrorToast, showToast } from "../ui/toasts.tsx";

/** Debounces fetches, because dragging the slider selects many intermediate revisions. */
const FETCH_DEBOUNCE_MS = 80;

/** Loads the revision of `previewedEvent` into the scene, with buttons to exit or restore it. */
export function RevisionPreviewBanner() {
  const messages = useMessages();
  const { canvas, scene, ui } = useBoard();
  const previewedEvent = useUiState((state) => state.previewedEvent);
  const { canWrite } = useStatus(canvas);
  const revision = previewedEvent?.canvasRevision;
  const [loadedRevision, setLoadedRevision] = useState<string>();

  useEffect(() => {
    if (!revision) {
      setLoadedRevision(undefined);
      return scene.setModel();
    }
    const abortController = new AbortController();
    const timer = setTimeout(async () => {
      try {
        const { canvasData } = await canvas.api.read({ revision, signal: abortController.signal });
        scene.setSelection([]);
        scene.setModel(readCanvas(loadCanvasData(canvasData)));
        setLoadedRevision(revision);
      } catch (error) {
        if (abortController.signal.aborted) return;
        showToast(getErrorMessage(error), true);
        ui.setState({ previewedEvent: undefined });
      }
    }, FETCH_DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      abortController.abort();
    };
  }, [canvas, scene, ui, revision]);
  if (!previewedEvent || !revision) return null;

  const exitPreview = (): void => ui.setState({ previewedEvent: undefined });
  const restoreRevision = async (): Promise<void> => {
    const result = await canvas.api.restore(revision);
    exitPreview();
    if (!("approval" in result))
      await showSkippedRoots(result.skippedRoots, messages.restoreSkippedRootsTitle);
  };
  return (
    <div className="banner floating">
      {loadedRevision === revision ? <History /> : <LoaderCircle className="spinner" />}
      {messages.revisionPreviewText(formatTimestamp(previewedEvent.at))}
      <IconButton showLabel label={messages.exitRevisionPreview} run={exitPreview} />
      {canWrite && (
        <button
          type="button"
          className="button primary"
          disabled={loadedRevision !== revision}
          onClick={() => runWithErrorToast(restoreRevision)}
        >
          {messages.restore}
        </button>
      )}
    </div>
  );
}
