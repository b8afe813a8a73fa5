import { Window } from "happy-dom";

// Installs only the DOM globals. The in-process server needs Node's `fetch` and `WebSocket`.
export const window = new Window();
Object.assign(globalThis, { window, document: window.document });
globalThis.navigator ??= window.navigator;

/** Replaces the selection in `field` with `text`, and dispatches an `input` event. */
export function typeText(field, text) {
  const { value, selectionStart, selectionEnd } = field;
  const caret = selectionStart + text.length;
  field.value = value.slice(0, selectionStart) + text + value.slice(selectionEnd);
  field.setSelectionRange(caret, caret);
  field.dispatchEvent(new window.Event("input"));
}
