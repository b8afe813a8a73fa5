import { useLive, useStatus } from "@gesso/client-adapter/react";
import { ImagePlus } from "lucide-react";
import { useSyncExternalStore } from "react";
import { RevisionPreviewBanner } from "../history/revision-preview-banner.tsx";
import { useMessages } from "../i18n/messages.ts";
import { getDisplayName } from "../presence/identity.ts";
import { useBoard, useCanEdit, useUiState } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { getErrorMessage } from "../ui/toasts.tsx";

/** Renders the empty state, and the banners for revision preview, follow mode and sync errors. */
export function Banners() {
  const messages = useMessages();
  const { canvas } = useBoard();
  const canEdit = useCanEdit();
  const isEmpty = useSyncExternalStore(canvas.subscribe, () => !canvas.bounds());
  const hasOtherContent = useUiState(
    ({ previewedEvent, uploads }) => !!previewedEvent || uploads.length > 0,
  );
  const { state, reason } = useStatus(canvas);
  const followedClientId = useLive(canvas.view.following);
  const followedPeer = canvas.peers.get().find(({ clientId }) => clientId === followedClientId);
  return (
    <>
      {isEmpty && !hasOtherContent && (
        <Notice
          icon={ImagePlus}
          title={messages.emptyCanvasTitle}
          text={canEdit ? messages.emptyCanvasText : undefined}
        />
      )}
      <div className="banner-list">
        <RevisionPreviewBanner />
        {followedPeer && (
          <div className="banner floating">
            {messages.followBannerText(getDisplayName(followedPeer.identity))}
            <IconButton showLabel label={messages.stop} run={() => canvas.view.follow()} />
          </div>
        )}
        {state === "refused" && reason && (
          <div className="banner floating error" role="alert">
            {getErrorMessage(reason)}
            <IconButton showLabel label={messages.retry} run={() => canvas.reconnect()} />
          </div>
        )}
      </div>
    </>
  );
}
