import { listLocalCopies } from "@gesso/client-adapter";
import { useCallback } from "react";
import { useMessages } from "../i18n/messages.ts";
import { createBoardUrl } from "../state/session.ts";
import { useAsyncData } from "../ui/use-async-data.ts";

/** Links to the canvases that have a local copy for `user`, and so can be opened offline. */
export function LocalCopyList({ user }: { user?: string }) {
  const messages = useMessages();
  const { value: localCopies } = useAsyncData(useCallback(() => listLocalCopies(user), [user]));
  if (!localCopies?.length) return null;
  return (
    <>
      <p>{messages.localCopiesText}</p>
      <div className="choice-list">
        {[...new Map(localCopies.toReversed().map(({ canvasId, title }) => [canvasId, title]))]
          .toReversed()
          .map(([canvasId, title]) => (
            <a key={canvasId} href={createBoardUrl(canvasId)}>
              {title || messages.untitled}
            </a>
          ))}
      </div>
    </>
  );
}
