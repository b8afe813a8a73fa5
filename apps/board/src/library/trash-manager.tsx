import type { GessoClient, GessoError } from "@gesso/client-adapter";
import { useCallback, useState } from "react";
import { formatTimestamp, useMessages } from "../i18n/messages.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { getErrorMessage } from "../ui/toasts.tsx";
import { useAsyncData } from "../ui/use-async-data.ts";

type TrashedCanvas = Awaited<ReturnType<GessoClient["listTrash"]>>["canvases"][number];

/** Fetches every page and sorts by `deletedAt`, descending. */
async function listTrashByDeletionTime(
  client: GessoClient,
  signal: AbortSignal,
): Promise<TrashedCanvas[]> {
  const allCanvases: TrashedCanvas[] = [];
  let cursor: string | undefined;
  do {
    const { canvases, nextCursor } = await client.listTrash({ after: cursor }, { signal });
    allCanvases.push(...canvases);
    cursor = nextCursor ?? undefined;
  } while (cursor);
  return allCanvases.sort((a, b) => b.deletedAt.localeCompare(a.deletedAt));
}

export function TrashManager({ client, onUndelete }: { client: GessoClient; onUndelete(): void }) {
  const messages = useMessages();
  const {
    value: canvases,
    error: loadError,
    reload,
  } = useAsyncData(useCallback((signal) => listTrashByDeletionTime(client, signal), [client]));
  const [epochToErase, setEpochToErase] = useState<string>();
  const [actionError, setActionError] = useState<GessoError>();
  async function runAndReload(action: Promise<unknown>): Promise<void> {
    setActionError(undefined);
    await action.catch(setActionError);
    reload();
  }
  const error = actionError ?? loadError;
  return (
    <div className="stack">
      <p>{canvases?.length === 0 ? messages.emptyTrashText : messages.trashText}</p>
      {!!error && (
        <p className="error" role="alert">
          {actionError?.code === "already_exists"
            ? messages.canvasIdInUseError
            : getErrorMessage(error)}
        </p>
      )}
      <ul className="trash-list">
        {canvases?.map(({ id, epoch, title, expiresAt }) => (
          <li key={epoch} className="row">
            <div>
              <strong>{title || messages.untitled}</strong>
              <span className="muted">
                {epochToErase === epoch
                  ? messages.eraseCanvasText
                  : messages.keptUntilLabel(formatTimestamp(expiresAt))}
              </span>
            </div>
            {epochToErase === epoch ? (
              <>
                <button
                  type="button"
                  className="button danger"
                  onClick={() => runAndReload(client.canvas(id).delete({ permanent: true, epoch }))}
                >
                  {messages.delete}
                </button>
                <IconButton
                  showLabel
                  label={messages.cancel}
                  run={() => setEpochToErase(undefined)}
                />
              </>
            ) : (
              <>
                <IconButton
                  showLabel
                  label={messages.undeleteCanvas}
                  run={() => runAndReload(client.canvas(id).undelete({ epoch }).then(onUndelete))}
                />
                <IconButton
                  showLabel
                  label={messages.eraseCanvas}
                  run={() => setEpochToErase(epoch)}
                />
              </>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
