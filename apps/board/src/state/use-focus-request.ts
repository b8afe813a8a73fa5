import { useEffect, useRef } from "react";
import { type UiState, useBoard, useUiState } from "./board.ts";

/**
 * Returns a ref for a side panel field. The field is focused when `UiState.focusRequest` equals
 * `fieldName`, even if the request was made before the field mounted.
 */
export function useFocusRequest(fieldName: UiState["focusRequest"]) {
  const { ui } = useBoard();
  const fieldRef = useRef<HTMLTextAreaElement>(null);
  const isFocusRequested = useUiState((state) => state.focusRequest === fieldName);
  useEffect(() => {
    const field = fieldRef.current;
    if (!isFocusRequested || !field) return;
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
    ui.setState({ focusRequest: undefined });
  }, [isFocusRequested, ui]);
  return fieldRef;
}
