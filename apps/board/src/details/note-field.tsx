import { bindTextInput } from "@gesso/client-adapter";
import { useLayoutEffect } from "react";
import { useMessages } from "../i18n/messages.ts";
import { useBoard, useCanEdit } from "../state/board.ts";
import { useFocusRequest } from "../state/use-focus-request.ts";
import { getErrorMessage, showToast } from "../ui/toasts.tsx";

export function NoteField({ id }: { id: string }) {
  const messages = useMessages();
  const { canvas } = useBoard();
  const canEdit = useCanEdit();
  const fieldRef = useFocusRequest("note");
  useLayoutEffect(
    () =>
      bindTextInput(canvas, id, fieldRef.current as HTMLTextAreaElement, {
        path: "note",
        onError: (error) => showToast(getErrorMessage(error), true),
      }),
    [canvas, id, fieldRef],
  );
  return (
    <section>
      <h4>{messages.note}</h4>
      <textarea
        ref={fieldRef}
        aria-label={messages.note}
        placeholder={canEdit ? messages.notePlaceholder : undefined}
        rows={4}
        readOnly={!canEdit}
        onKeyDown={({ key, nativeEvent, currentTarget }) => {
          if (key === "Escape" && !nativeEvent.isComposing) currentTarget.blur();
        }}
      />
    </section>
  );
}
