import type { CanvasClient, LiveCanvas, Role } from "@gesso/client-adapter";
import { Pencil, Share2, Trash2 } from "lucide-react";
import { getMessages } from "../i18n/messages.ts";
import { openConfirmDialog, openDialog, openPromptDialog } from "../ui/dialog.tsx";
import type { MenuItem } from "../ui/menu.tsx";
import { createExportMenu } from "./export-menu.ts";
import { ShareLinkManager } from "./share-links.tsx";

export const openShareDialog = (api: CanvasClient) =>
  openDialog(getMessages().shareTitle, <ShareLinkManager api={api} />);

/** Returns the canvas-level menu items. `liveCanvas` is set if the canvas is open in this tab. */
export function createCanvasMenu(
  api: CanvasClient,
  { title = "", role }: { title?: string; role?: Role },
  callbacks: { onRenamed?(): void; onDeleted(): void },
  liveCanvas?: LiveCanvas,
): MenuItem[][] {
  const messages = getMessages();
  const displayTitle = title || messages.untitled;
  async function renameCanvas(): Promise<void> {
    const newTitle = await openPromptDialog(messages.renameCanvas, messages.title, title);
    if (newTitle) await api.rename(newTitle).then(callbacks.onRenamed);
  }
  async function deleteCanvas(): Promise<void> {
    if (
      await openConfirmDialog(
        messages.deleteCanvas,
        messages.deleteCanvasText(displayTitle),
        messages.delete,
      )
    )
      await api.delete().then(callbacks.onDeleted);
  }
  return [
    [
      { label: messages.rename, icon: Pencil, disabled: role === "viewer", run: renameCanvas },
      {
        label: messages.share,
        icon: Share2,
        disabled: role !== "owner",
        run: () => openShareDialog(api),
      },
    ],
    createExportMenu(api, displayTitle, liveCanvas),
    [
      {
        label: messages.deleteCanvas,
        icon: Trash2,
        danger: true,
        disabled: role !== "owner",
        run: deleteCanvas,
      },
    ],
  ];
}
