import { useStatus } from "@gesso/client-adapter/react";
import type { Role } from "@gesso/protocol";
import { X } from "lucide-react";
import { ChatPanel } from "../chat/chat-panel.tsx";
import { DetailsPanel } from "../details/details-panel.tsx";
import { HistoryPanel } from "../history/history-panel.tsx";
import { useMessages } from "../i18n/messages.ts";
import { useBoard, useUiState } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";

const PANEL_COMPONENTS = { chat: ChatPanel, details: DetailsPanel, history: HistoryPanel };

/** A viewer may not read the history. */
export function isPanelAvailable(panel: keyof typeof PANEL_COMPONENTS, role?: Role): boolean {
  return panel !== "history" || role !== "viewer";
}

export function SidePanel() {
  const messages = useMessages();
  const { canvas, ui } = useBoard();
  const { role } = useStatus(canvas);
  const panel = useUiState((state) => state.panel);
  if (!panel || !isPanelAvailable(panel, role)) return null;
  const PanelComponent = PANEL_COMPONENTS[panel];
  return (
    <aside className="side-panel" aria-label={messages.panels[panel]}>
      <header>
        <h2>{messages.panels[panel]}</h2>
        <IconButton icon={X} label={messages.close} run={() => ui.setState({ panel: undefined })} />
      </header>
      <PanelComponent />
    </aside>
  );
}
