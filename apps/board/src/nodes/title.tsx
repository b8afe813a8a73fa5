import { type CanvasNode, isGroup, isSlot, readSlot, textField } from "@gesso/canvas-doc";
import { StickyNote } from "lucide-react";
import { useMessages } from "../i18n/messages.ts";
import { getNodeTitleText, getNodeTypeName, getTitleKey } from "../i18n/node-label.ts";
import { useBoard, useUiState } from "../state/board.ts";
import { InlineField } from "../ui/inline-field.tsx";

export function NodeTitle({ node }: { node: CanvasNode }) {
  const messages = useMessages();
  const { canvas, ui } = useBoard();
  const isRenaming = useUiState(
    ({ editTarget }) => editTarget?.nodeId === node.id && editTarget.mode === "title",
  );
  const title = getNodeTitleText(node);
  const note = textField(node.data, "note");
  function renameNode(newTitle = title): void {
    ui.setState({ editTarget: undefined });
    if (newTitle !== title) canvas.updateData(node.id, { [getTitleKey(node)]: newTitle });
  }
  if (isRenaming)
    return (
      <div className="node-title">
        <InlineField label={messages.title} value={title} onFinish={renameNode} />
      </div>
    );
  const slot = isSlot(node) ? readSlot(node, Date.now()) : undefined;
  const filledSlot = slot?.filledNodeIds.length ? slot : undefined;
  // Groups and filled slots (covered by their result) can be dragged only by the title, so an empty
  // title falls back to the type name.
  const displayTitle = title || (filledSlot || isGroup(node) ? getNodeTypeName(node.type) : "");
  return (
    <div className="node-title" data-below={!!filledSlot}>
      {displayTitle && (
        <span>
          {filledSlot
            ? `${displayTitle} · ${messages.slotStates[filledSlot.status]}`
            : displayTitle}
        </span>
      )}
      {note && (
        <button
          type="button"
          tabIndex={-1}
          aria-label={messages.note}
          title={note}
          onClick={() => ui.setState({ panel: "details" })}
        >
          <StickyNote />
        </button>
      )}
    </div>
  );
}
