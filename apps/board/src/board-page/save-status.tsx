import { useStatus } from "@gesso/client-adapter/react";
import { Check, CircleAlert, CloudOff, Eye, LoaderCircle } from "lucide-react";
import { useEffect } from "react";
import { useMessages } from "../i18n/messages.ts";
import { useBoard, useUiState } from "../state/board.ts";

const STATE_ICONS = {
  connecting: LoaderCircle,
  saving: LoaderCircle,
  saved: Check,
  offline: CloudOff,
  "read-only": Eye,
  refused: CircleAlert,
  closed: CloudOff,
};

/**
 * Displays "saved" only when the server has persisted all edits and uploads. Otherwise reports
 * whether unsaved edits are stored locally, and warns on unload if they are not.
 */
export function SaveStatus() {
  const messages = useMessages();
  const status = useStatus(useBoard().canvas);
  const isUploading = useUiState(({ uploads }) => uploads.length > 0);
  const { unsaved, storedLocally, reason } = status;
  const state = isUploading && status.state === "saved" ? "saving" : status.state;
  const isDataLossPossible = isUploading || (unsaved && !storedLocally);
  useEffect(() => {
    const preventUnload = (event: Event): void => event.preventDefault();
    if (isDataLossPossible) addEventListener("beforeunload", preventUnload);
    return () => removeEventListener("beforeunload", preventUnload);
  }, [isDataLossPossible]);

  const Icon = STATE_ICONS[state];
  const storageMessage = storedLocally ? messages.editsStoredLocally : messages.editsNotStored;
  return (
    <output className="save-status" data-state={state} title={reason?.message}>
      <Icon className={Icon === LoaderCircle ? "spinner" : undefined} />
      <span>
        {messages.connectionStates[state]}
        {unsaved && state !== "saving" && ` · ${storageMessage}`}
      </span>
    </output>
  );
}
