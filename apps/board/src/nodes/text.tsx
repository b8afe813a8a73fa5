import { type CanvasNode, textField } from "@gesso/canvas-doc";
import { bindTextInput } from "@gesso/client-adapter";
import { type KeyboardEvent, useLayoutEffect, useRef } from "react";
import { useMessages } from "../i18n/messages.ts";
import { useBoard, useCanEdit, useUiState } from "../state/board.ts";
import { getErrorMessage, showToast } from "../ui/toasts.tsx";

export function TextBody({ node }: { node: CanvasNode }) {
  const messages = useMessages();
  const isEditing = useUiState(
    ({ editTarget }) => editTarget?.nodeId === node.id && editTarget.mode === "text",
  );
  const text = textField(node.data, "text");
  return (
    <div className="node-body text-body">
      {isEditing ? (
        <TextEditor id={node.id} />
      ) : (
        <p ref={enableWheelScrolling} className={text ? undefined : "muted"}>
          {text || messages.emptyText}
        </p>
      )}
    </div>
  );
}

/**
 * Lets a selected, overflowing `paragraph` scroll by stopping wheel events. The listener is native
 * because React Flow's own listener pans before React's delegated handlers run.
 */
function enableWheelScrolling(paragraph: HTMLElement | null): void {
  paragraph?.addEventListener(
    "wheel",
    (event) => {
      const isZoomGesture = event.ctrlKey || event.metaKey;
      const isOverflowing = paragraph.scrollHeight > paragraph.clientHeight;
      if (!isZoomGesture && paragraph.closest(".selected") && isOverflowing)
        event.stopPropagation();
    },
    { passive: true },
  );
}

function TextEditor({ id }: { id: string }) {
  const messages = useMessages();
  const { canvas, ui } = useBoard();
  const canEdit = useCanEdit();
  const fieldRef = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const field = fieldRef.current as HTMLTextAreaElement;
    const unbind = bindTextInput(canvas, id, field, {
      onError: (error) => showToast(getErrorMessage(error), true),
    });
    field.focus({ preventScroll: true });
    field.setSelectionRange(field.value.length, field.value.length);
    return unbind;
  }, [canvas, id]);

  /** Increases the node's height to fit its text, so the text is not clipped for peers. */
  function growNodeToFitText(): void {
    const field = fieldRef.current;
    const node = canvas.node(id);
    if (!field || !node || field.scrollHeight <= field.clientHeight) return;
    const size = {
      ...node.size,
      height: node.size.height + field.scrollHeight - field.clientHeight,
    };
    canvas.edit((edits) => edits.resizeNode(id, size), { undoable: false });
  }
  function handleKeyDown({ key, nativeEvent, currentTarget }: KeyboardEvent): void {
    if (key !== "Escape" || nativeEvent.isComposing) return;
    currentTarget.closest<HTMLElement>(".react-flow__node")?.focus({ preventScroll: true });
    ui.setState({ editTarget: undefined });
  }
  return (
    <textarea
      ref={fieldRef}
      className="nodrag nopan"
      aria-label={messages.nodeTypes.text}
      placeholder={messages.textPlaceholder}
      readOnly={!canEdit}
      onInput={growNodeToFitText}
      onKeyDown={handleKeyDown}
    />
  );
}
