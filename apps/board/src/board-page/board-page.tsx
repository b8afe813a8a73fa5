import type { LiveCanvas } from "@gesso/client-adapter";
import { useCanvas, useStatus } from "@gesso/client-adapter/react";
import { ReactFlowProvider } from "@xyflow/react";
import { CloudOff, LoaderCircle, Lock } from "lucide-react";
import { useEffect, useState } from "react";
import { SignIn } from "../account/sign-in.tsx";
import { ApprovalCards } from "../approvals/approval-cards.tsx";
import { useShortcuts } from "../commands/use-shortcuts.ts";
import { useMessages } from "../i18n/messages.ts";
import { getNodeDisplayLabel } from "../i18n/node-label.ts";
import { BoardContext, createBoard } from "../state/board.ts";
import { createBoardUrl, getAccountToken, SERVER_URL } from "../state/session.ts";
import { Notice } from "../ui/notice.tsx";
import { CanvasViewport } from "../viewport/canvas-viewport.tsx";
import { Minimap } from "../viewport/minimap.tsx";
import { SelectionToolbar } from "../viewport/selection-toolbar.tsx";
import { Banners } from "./banners.tsx";
import { SidePanel } from "./side-panel.tsx";
import { Toolbar } from "./toolbar.tsx";
import { TopBar } from "./top-bar.tsx";

export function BoardPage({ canvasId, token }: { canvasId: string; token: string }) {
  const canvas = useCanvas({ url: SERVER_URL, canvasId, token });
  return canvas && <ConnectionGate canvas={canvas} />;
}

function ConnectionGate({ canvas }: { canvas: LiveCanvas }) {
  const messages = useMessages();
  const { state, ready: isLoaded, reason } = useStatus(canvas);
  if (state === "refused" && reason?.code === "unauthenticated") return <SignIn isSessionExpired />;
  const isAccessDenied =
    state === "refused" && ["not_found", "forbidden"].includes(reason?.code ?? "");
  if (isLoaded && !isAccessDenied) return <Workspace canvas={canvas} />;
  const libraryLink = getAccountToken() && (
    <a className="button" href={createBoardUrl()}>
      {messages.allCanvases}
    </a>
  );
  return (
    <main className="page-notice">
      {state === "connecting" ? (
        <LoaderCircle
          className="spinner"
          role="img"
          aria-label={messages.connectionStates.connecting}
        />
      ) : isAccessDenied ? (
        <Notice icon={Lock} title={messages.accessDeniedTitle} text={messages.accessDeniedText}>
          {libraryLink}
        </Notice>
      ) : (
        <Notice
          icon={CloudOff}
          title={messages.serverUnreachableTitle}
          text={messages.serverUnreachableText}
        >
          {libraryLink}
        </Notice>
      )}
    </main>
  );
}

function Workspace({ canvas }: { canvas: LiveCanvas }) {
  const [board] = useState(() => createBoard(canvas, getNodeDisplayLabel));
  useEffect(() => board.chat.cancel, [board]);
  useShortcuts(board);
  return (
    <BoardContext value={board}>
      <ReactFlowProvider>
        <div className="board">
          <TopBar />
          <main className="workspace">
            <CanvasViewport />
            <SelectionToolbar />
            <Banners />
            <ApprovalCards />
            <Toolbar />
            <Minimap />
          </main>
          <SidePanel />
        </div>
      </ReactFlowProvider>
    </BoardContext>
  );
}
