import type { Point } from "@gesso/canvas-doc";
import { Keyboard } from "lucide-react";
import { getMessages } from "../i18n/messages.ts";
import type { Board } from "../state/board.ts";
import type { MenuItem } from "../ui/menu.tsx";
import { createAddCommands } from "./add-commands.ts";
import { createEditCommands } from "./edit-commands.ts";
import { createNodeCommands } from "./node-commands.tsx";
import { openShortcutList } from "./shortcut-list.tsx";
import { createViewCommands } from "./view-commands.ts";

/**
 * Returns every command, evaluated against the current state of `board`. Menus, toolbars, key
 * bindings and the shortcut list all use these definitions.
 */
export function getAllCommands(board: Board): MenuItem[] {
  return [
    ...Object.values(createAddCommands(board)),
    ...Object.values(createNodeCommands(board)),
    ...Object.values(createEditCommands(board)),
    ...Object.values(createViewCommands(board)),
    createShortcutListCommand(board),
  ];
}

export function createShortcutListCommand(board: Board): MenuItem {
  return {
    label: getMessages().shortcuts,
    icon: Keyboard,
    keys: ["?"],
    run: () => openShortcutList(getAllCommands(board)),
  };
}

/** Returns the context menu for the selection, or for `canvasPoint` if nothing is selected. */
export function createContextMenu(board: Board, canvasPoint?: Point): MenuItem[][] {
  const nodeCommands = createNodeCommands(board);
  const editCommands = createEditCommands(board);
  const viewCommands = createViewCommands(board);
  if (board.scene.store.getState().selectedEdgeIds.length) return [[editCommands.deleteSelection]];
  if (!board.canvas.selection.get().length)
    return [
      Object.values(createAddCommands(board, canvasPoint)),
      [editCommands.selectAll, viewCommands.fitAll],
    ];
  return [
    [
      nodeCommands.fillSlot,
      nodeCommands.addAnnotation,
      nodeCommands.editByAnnotations,
      nodeCommands.compareVersions,
      nodeCommands.editText,
      editCommands.toggleConnection,
    ],
    [nodeCommands.setImageSlot, nodeCommands.setVideoSlot],
    [nodeCommands.keepVersions, nodeCommands.allowReplacing],
    [nodeCommands.rename, nodeCommands.editNote, nodeCommands.showLineage, nodeCommands.download],
    [
      editCommands.copy,
      editCommands.duplicate,
      editCommands.bringToFront,
      editCommands.sendToBack,
      viewCommands.fitSelection,
    ],
    [editCommands.deleteSelection],
  ];
}
