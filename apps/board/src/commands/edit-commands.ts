import type { SkippedChange } from "@gesso/canvas-doc";
import {
  BringToFront,
  Copy,
  CopyPlus,
  Redo2,
  SendToBack,
  Spline,
  Trash2,
  Undo2,
  Unlink,
} from "lucide-react";
import { getMessages } from "../i18n/messages.ts";
import type { Board } from "../state/board.ts";
import { getSelectionWithContents } from "../state/selection.ts";
import type { MenuItem } from "../ui/menu.tsx";
import { showToast } from "../ui/toasts.tsx";
import { serializeSelection } from "./clipboard.ts";

/** Returns undo, redo and the commands that apply to a selection of any size. */
export function createEditCommands(board: Board) {
  const messages = getMessages();
  const { canvas, scene } = board;
  const isReadOnly = !board.canEdit();
  const nodeIds = canvas.selection.get();
  const edgeIds = scene.store.getState().selectedEdgeIds;
  const { canUndo, canRedo } = canvas.history.get();
  const disabled = isReadOnly || !nodeIds.length;
  const nodeIdPair = nodeIds.length === 2 ? (nodeIds as [string, string]) : undefined;
  const connectingEdgeIds = (nodeIdPair ? canvas.edgesOf(nodeIdPair[0]) : [])
    .filter(({ source, target }) => nodeIds.includes(source) && nodeIds.includes(target))
    .map(({ id }) => id);
  const reportSkippedChanges = (skippedChanges: SkippedChange[]): void => {
    if (skippedChanges.length) showToast(messages.changesSkipped);
  };
  const deleteSelection = (): void =>
    canvas.edit((edits) => {
      edits.deleteEdges(edgeIds);
      edits.deleteNodes(nodeIds);
    });
  return {
    undo: {
      label: messages.undo,
      icon: Undo2,
      keys: ["Mod+Z"],
      disabled: isReadOnly || !canUndo,
      run: () => reportSkippedChanges(canvas.undo()),
    },
    redo: {
      label: messages.redo,
      icon: Redo2,
      keys: ["Mod+Shift+Z", "Mod+Y"],
      disabled: isReadOnly || !canRedo,
      run: () => reportSkippedChanges(canvas.redo()),
    },
    selectAll: {
      label: messages.selectAll,
      keys: ["Mod+A"],
      run: () => canvas.select(canvas.nodeIds()),
    },
    copy: {
      label: messages.copy,
      icon: Copy,
      disabled: !nodeIds.length || !isSecureContext,
      run: () => navigator.clipboard.writeText(serializeSelection(board)),
    },
    duplicate: {
      label: messages.duplicate,
      icon: CopyPlus,
      keys: ["Mod+D"],
      disabled,
      run: () => canvas.select(canvas.paste(canvas.copy(getSelectionWithContents(board)))),
    },
    toggleConnection: {
      label: connectingEdgeIds.length ? messages.disconnect : messages.connect,
      icon: connectingEdgeIds.length ? Unlink : Spline,
      keys: ["L"],
      disabled: isReadOnly || !nodeIdPair,
      run: () =>
        connectingEdgeIds.length
          ? canvas.deleteEdges(connectingEdgeIds)
          : nodeIdPair && canvas.connect(...nodeIdPair),
    },
    bringToFront: {
      label: messages.bringToFront,
      icon: BringToFront,
      keys: ["]"],
      disabled,
      run: () => canvas.bringToFront(nodeIds),
    },
    sendToBack: {
      label: messages.sendToBack,
      icon: SendToBack,
      keys: ["["],
      disabled,
      run: () => canvas.sendToBack(nodeIds),
    },
    deleteSelection: {
      label: messages.delete,
      icon: Trash2,
      keys: ["Delete", "Backspace"],
      danger: true,
      disabled: isReadOnly || !(nodeIds.length + edgeIds.length),
      run: deleteSelection,
    },
  } satisfies Record<string, MenuItem>;
}
