import {
  type CanvasSummary,
  createClient,
  type GessoClient,
  type GessoError,
} from "@gesso/client-adapter";
import { CloudOff, Plus, Settings2, Shapes, Trash2, Upload } from "lucide-react";
import { useCallback, useMemo, useState } from "react";
import { createSettingsMenu } from "../account/settings-menu.ts";
import { SignIn } from "../account/sign-in.tsx";
import { useMessages } from "../i18n/messages.ts";
import { decodeTokenClaims, navigateTo, SERVER_URL } from "../state/session.ts";
import { openDialog } from "../ui/dialog.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { openMenuBelow } from "../ui/menu.tsx";
import { Notice } from "../ui/notice.tsx";
import { getErrorMessage, runWithErrorToast } from "../ui/toasts.tsx";
import { useAsyncData } from "../ui/use-async-data.ts";
import { CanvasCard } from "./canvas-card.tsx";
import { importCanvasFromFile } from "./import-canvas.tsx";
import { LocalCopyList } from "./local-copies.tsx";
import { TrashManager } from "./trash-manager.tsx";

const CARD_PAGE_SIZE = 24;

/** Fetches every page and sorts by `canvasUpdatedAt`, descending. The server orders only by id. */
async function listCanvasesByUpdateTime(
  client: GessoClient,
  signal: AbortSignal,
): Promise<CanvasSummary[]> {
  const allCanvases: CanvasSummary[] = [];
  let cursor: string | undefined;
  do {
    const { canvases, nextCursor } = await client.list({ after: cursor }, { signal });
    allCanvases.push(...canvases);
    cursor = nextCursor ?? undefined;
  } while (cursor);
  return allCanvases.sort((a, b) => b.canvasUpdatedAt.localeCompare(a.canvasUpdatedAt));
}

export function LibraryPage({ token }: { token: string }) {
  const messages = useMessages();
  const client = useMemo(() => createClient({ url: SERVER_URL, token, retries: 1 }), [token]);
  const {
    value: allCanvases,
    error,
    reload,
  } = useAsyncData(useCallback((signal) => listCanvasesByUpdateTime(client, signal), [client]));
  const [searchQuery, setSearchQuery] = useState("");
  const [visibleCount, setVisibleCount] = useState(CARD_PAGE_SIZE);
  if ((error as GessoError | undefined)?.code === "unauthenticated")
    return <SignIn isSessionExpired />;

  const { sub, name = sub } = decodeTokenClaims(token);
  const matchingCanvases = allCanvases?.filter(({ title }) =>
    title.toLowerCase().includes(searchQuery.toLowerCase()),
  );
  const createAndOpenCanvas = async () => navigateTo((await client.create()).id);
  return (
    <main className="library">
      <title>Gesso</title>
      <header className="row">
        <span className="brand">Gesso</span>
        <span className="muted">{name}</span>
        <IconButton
          icon={Trash2}
          label={messages.trash}
          run={() =>
            openDialog(messages.trash, <TrashManager client={client} onUndelete={reload} />)
          }
        />
        <IconButton
          icon={Settings2}
          label={messages.settings}
          run={(event) => openMenuBelow(event, createSettingsMenu())}
        />
      </header>
      <div className="row library-heading">
        <h1>{messages.canvases}</h1>
        <input
          type="search"
          aria-label={messages.search}
          placeholder={messages.search}
          value={searchQuery}
          onChange={({ target }) => setSearchQuery(target.value)}
        />
        <button
          type="button"
          className="button"
          onClick={() => runWithErrorToast(() => importCanvasFromFile(client))}
        >
          <Upload /> {messages.import}
        </button>
        <button
          type="button"
          className="button primary"
          onClick={() => runWithErrorToast(createAndOpenCanvas)}
        >
          <Plus /> {messages.newCanvas}
        </button>
      </div>
      {!!error && (
        <Notice icon={CloudOff} title={messages.libraryLoadError} text={getErrorMessage(error)}>
          <button type="button" className="button" onClick={reload}>
            {messages.retry}
          </button>
          <LocalCopyList user={sub} />
        </Notice>
      )}
      {matchingCanvases?.length === 0 && (
        <Notice
          icon={Shapes}
          title={searchQuery ? messages.noSearchResults : messages.emptyLibraryTitle}
          text={searchQuery ? undefined : messages.emptyLibraryText}
        />
      )}
      <ul className="canvas-grid">
        {matchingCanvases?.slice(0, visibleCount).map((canvas) => (
          <CanvasCard key={canvas.id} client={client} canvas={canvas} onChange={reload} />
        ))}
      </ul>
      {matchingCanvases && matchingCanvases.length > visibleCount && (
        <IconButton
          showLabel
          label={messages.showMore}
          run={() => setVisibleCount(visibleCount + CARD_PAGE_SIZE)}
        />
      )}
    </main>
  );
}
