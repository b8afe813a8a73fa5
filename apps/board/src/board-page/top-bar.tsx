import { useLive, useStatus } from "@gesso/client-adapter/react";
import { Ellipsis, History, Info, Sparkles } from "lucide-react";
import { useState } from "react";
import { createSettingsMenu } from "../account/settings-menu.ts";
import { createShortcutListCommand } from "../commands/commands.ts";
import { useMessages } from "../i18n/messages.ts";
import { createCanvasMenu, openShareDialog } from "../library/canvas-menu.tsx";
import { PeerAvatars } from "../presence/avatars.tsx";
import { useBoard, useUiState } from "../state/board.ts";
import { createBoardUrl, getAccountToken, navigateTo } from "../state/session.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { InlineField } from "../ui/inline-field.tsx";
import { openMenuBelow } from "../ui/menu.tsx";
import { SaveStatus } from "./save-status.tsx";
import { isPanelAvailable } from "./side-panel.tsx";

const PANEL_BUTTONS = [
  ["chat", Sparkles],
  ["details", Info],
  ["history", History],
] as const;

export function TopBar() {
  const messages = useMessages();
  const board = useBoard();
  const { canvas, ui } = board;
  const status = useStatus(canvas);
  const isAgentControlEnabled = useLive(canvas.view.agentControl);
  const activePanel = useUiState(({ panel }) => panel);
  const [isRenaming, setIsRenaming] = useState(false);
  const { title = "", canWrite, role } = status;

  async function renameCanvas(newTitle?: string): Promise<void> {
    setIsRenaming(false);
    if (newTitle && newTitle !== title) await canvas.api.rename(newTitle);
  }
  const createMenuGroups = () => [
    ...createCanvasMenu(canvas.api, status, { onDeleted: () => navigateTo() }, canvas),
    [
      {
        label: messages.allowAgentViewControl,
        checked: isAgentControlEnabled,
        run: () => canvas.view.setAgentControl(!isAgentControlEnabled),
      },
      createShortcutListCommand(board),
    ],
    ...createSettingsMenu(),
  ];

  return (
    <header className="top-bar">
      <title>{`${title || messages.untitled} · Gesso`}</title>
      {getAccountToken() ? (
        <a
          className="brand"
          href={createBoardUrl()}
          aria-label={messages.allCanvases}
          data-tooltip={messages.allCanvases}
        >
          Gesso
        </a>
      ) : (
        <span className="brand">Gesso</span>
      )}
      <h1>
        {isRenaming ? (
          <InlineField label={messages.title} value={title} onFinish={renameCanvas} />
        ) : (
          <button type="button" disabled={!canWrite} onClick={() => setIsRenaming(true)}>
            {title || messages.untitled}
          </button>
        )}
      </h1>
      <SaveStatus />
      <PeerAvatars />
      {PANEL_BUTTONS.filter(([panel]) => isPanelAvailable(panel, role)).map(([panel, icon]) => (
        <IconButton
          key={panel}
          icon={icon}
          label={messages.panels[panel]}
          checked={activePanel === panel}
          run={() => ui.setState({ panel: activePanel === panel ? undefined : panel })}
        />
      ))}
      <IconButton
        icon={Ellipsis}
        label={messages.menu}
        run={(event) => openMenuBelow(event, createMenuGroups())}
      />
      {role === "owner" && (
        <button
          type="button"
          className="button primary"
          onClick={() => openShareDialog(canvas.api)}
        >
          {messages.share}
        </button>
      )}
    </header>
  );
}
