import { useEffect } from "react";
import type { Board } from "../state/board.ts";
import { getSelectionWithContents } from "../state/selection.ts";
import { toKeyCombo } from "../ui/key-combo.ts";
import { runWithErrorToast } from "../ui/toasts.tsx";
import { ARROW_KEY_DIRECTIONS, nudgeSelection, resizeSelection } from "./arrow-keys.ts";
import { insertDataTransfer, serializeSelection } from "./clipboard.ts";
import { getAllCommands } from "./commands.ts";

/** Replaces an event's default action. If undefined, `preventDefault` is not called. */
type EventAction = (() => unknown) | undefined;

/** Handles keyboard, clipboard and drop events, unless an input, menu or dialog is active. */
export function useShortcuts(board: Board): void {
  useEffect(() => {
    const abortController = new AbortController();
    function addActionListener<Type extends keyof DocumentEventMap>(
      type: Type,
      getAction: (event: DocumentEventMap[Type]) => EventAction,
    ): void {
      const listener = (event: DocumentEventMap[Type]): void => {
        const action = isCanvasEvent(event) && getAction(event);
        if (!action) return;
        event.preventDefault();
        void runWithErrorToast(action);
      };
      document.addEventListener(type, listener, abortController);
    }
    addActionListener("keydown", (event) => getKeyAction(board, event));
    addActionListener("copy", (event) => getCopyAction(board, event));
    addActionListener("cut", (event) => getCopyAction(board, event));
    addActionListener("paste", ({ clipboardData }) => getInsertAction(board, clipboardData));
    addActionListener("dragover", () => noop);
    addActionListener("drop", ({ dataTransfer }) => getInsertAction(board, dataTransfer) ?? noop);
    return () => abortController.abort();
  }, [board]);
}

function noop(): void {}

const isTargetWithin = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && !!target.closest(selector);

function isCanvasEvent(event: Event): boolean {
  // Handle file drops on any target, because the default action navigates to the file.
  if (event instanceof DragEvent && event.dataTransfer?.types.includes("Files")) return true;
  return (
    !isTargetWithin(event, "input, textarea, select") && !document.querySelector("dialog, .menu")
  );
}

function getKeyAction(board: Board, event: KeyboardEvent): EventAction {
  const { canvas, scene, ui } = board;
  const keyCombo = toKeyCombo(event);
  const direction = ARROW_KEY_DIRECTIONS[event.key];
  if (
    ui.getState().isGestureActive ||
    (keyCombo === "Enter" && isTargetWithin(event, "button, a, summary, video"))
  )
    return;
  if (keyCombo === "Shift+Enter") return scene.pinSelection;
  if (direction && keyCombo.startsWith("Mod") && board.canEdit())
    return () => resizeSelection(board, direction, event.shiftKey);
  if (direction && !event.altKey && !isTargetWithin(event, "aside, video"))
    return () => nudgeSelection(board, direction, event.shiftKey);
  if (keyCombo !== "Escape")
    return getAllCommands(board).find(
      (command) => !command.disabled && command.keys?.includes(keyCombo),
    )?.run;
  if (ui.getState().editTarget) return () => ui.setState({ editTarget: undefined });
  return () => {
    scene.setSelection([]);
    canvas.view.follow();
  };
}

function getCopyAction(board: Board, { type, clipboardData }: ClipboardEvent): EventAction {
  const { canvas } = board;
  const nodeIds = canvas.selection.get();
  if (!nodeIds.length || getSelection()?.toString()) return;
  return () => {
    clipboardData?.setData("text/plain", serializeSelection(board));
    if (type === "cut" && board.canEdit()) canvas.deleteNodes(getSelectionWithContents(board));
  };
}

function getInsertAction(board: Board, dataTransfer: DataTransfer | null): EventAction {
  return dataTransfer && board.canEdit()
    ? () => insertDataTransfer(board, dataTransfer)
    : undefined;
}
