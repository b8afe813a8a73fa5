import { type KeyboardEvent, useRef } from "react";
import { runWithErrorToast } from "./toasts.tsx";

interface InlineFieldProps {
  label: string;
  value: string;
  /** Called once: with the trimmed text on Enter or blur, or with undefined on Escape. */
  onFinish(text?: string): unknown;
}

function focusAndSelect(field: HTMLInputElement | null): void {
  field?.focus({ preventScroll: true });
  field?.select();
}

/** An auto-focused text input for editing a title or label inline. */
export function InlineField({ label, value, onFinish }: InlineFieldProps) {
  const isFinishedRef = useRef(false);
  function finishEditing(text?: string): void {
    if (!isFinishedRef.current) void runWithErrorToast(() => onFinish(text));
    isFinishedRef.current = true;
  }
  function handleKeyDown({
    key,
    nativeEvent,
    currentTarget,
  }: KeyboardEvent<HTMLInputElement>): void {
    if (nativeEvent.isComposing || (key !== "Enter" && key !== "Escape")) return;
    finishEditing(key === "Enter" ? currentTarget.value.trim() : undefined);
  }
  return (
    <input
      ref={focusAndSelect}
      className="nodrag nopan"
      aria-label={label}
      placeholder={label}
      defaultValue={value}
      maxLength={500}
      onKeyDown={handleKeyDown}
      onBlur={({ target }) => finishEditing(target.value.trim())}
    />
  );
}
