import {
  computeBounds,
  getNodeRect,
  getVisibleRect,
  lookupExisting,
  overlapsRect,
  type Rect,
} from "@gesso/canvas-doc";
import { useSelection, useView } from "@gesso/client-adapter/react";
import { Ellipsis } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { useStore } from "zustand";
import { AnnotationTools } from "../annotations/annotation-tools.tsx";
import { createAddCommands } from "../commands/add-commands.ts";
import { createContextMenu } from "../commands/commands.ts";
import { createEditCommands } from "../commands/edit-commands.ts";
import { createNodeCommands } from "../commands/node-commands.tsx";
import { useMessages } from "../i18n/messages.ts";
import { useBoard, useCanEdit, useUiState } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { type MenuItem, openMenuBelow } from "../ui/menu.tsx";
import { clampToContainer, POPUP_MARGIN_PX } from "../ui/popup-position.ts";

/** The toolbar's height plus clearance for the node title below it. */
const TOOLBAR_OFFSET_PX = 72;

/** A toolbar of the most common commands, anchored above the selection's bounds. */
export function SelectionToolbar() {
  const messages = useMessages();
  const board = useBoard();
  const { canvas, scene } = board;
  const selectedIds = useSelection(canvas);
  const editMode = useUiState(({ editTarget }) => editTarget?.mode);
  const isHidden = useUiState(
    ({ isGestureActive, previewedEvent }) => isGestureActive || !!previewedEvent,
  );
  // Subscribe only to re-render: the commands below read the canvas and permissions directly.
  useStore(scene.store, ({ paintVersion }) => paintVersion);
  useCanEdit();
  const bounds =
    !isHidden && computeBounds(lookupExisting(selectedIds, canvas.node).map(getNodeRect));
  if (!bounds || editMode === "title" || editMode === "text") return null;
  if (editMode)
    return (
      <AnchoredToolbar bounds={bounds}>
        <AnnotationTools />
      </AnchoredToolbar>
    );

  const nodeCommands = createNodeCommands(board);
  const editCommands = createEditCommands(board);
  const multiSelectionCommands = selectedIds.length > 1 ? [createAddCommands(board).addGroup] : [];
  const renderButtons = (commands: MenuItem[], showLabel?: boolean) =>
    commands.map(
      (command) =>
        !command.disabled && <IconButton key={command.label} {...command} showLabel={showLabel} />,
    );
  return (
    <AnchoredToolbar bounds={bounds}>
      {renderButtons([nodeCommands.fillSlot, nodeCommands.editByAnnotations], true)}
      {renderButtons([
        nodeCommands.addAnnotation,
        nodeCommands.compareVersions,
        nodeCommands.editText,
        editCommands.toggleConnection,
        ...multiSelectionCommands,
        nodeCommands.editNote,
        editCommands.duplicate,
        editCommands.deleteSelection,
      ])}
      <IconButton
        icon={Ellipsis}
        label={messages.more}
        run={(event) => openMenuBelow(event, createContextMenu(board))}
      />
    </AnchoredToolbar>
  );
}

function AnchoredToolbar({ bounds, children }: { bounds: Rect; children: ReactNode }) {
  const messages = useMessages();
  const view = useView(useBoard().canvas);
  const toolbarRef = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!toolbarRef.current) return;
    const { style, offsetWidth: width } = toolbarRef.current;
    const x = (bounds.x + bounds.width / 2) * view.zoom + view.x - width / 2;
    const y = Math.max(POPUP_MARGIN_PX, bounds.y * view.zoom + view.y - TOOLBAR_OFFSET_PX);
    const clampedX = clampToContainer(x, width, view.width);
    style.translate = `${Math.round(clampedX)}px ${Math.round(y)}px`;
  });
  if (!overlapsRect(bounds, getVisibleRect(view))) return null;
  return (
    <div
      className="selection-toolbar floating"
      role="toolbar"
      aria-label={messages.selection}
      ref={toolbarRef}
    >
      {children}
    </div>
  );
}
