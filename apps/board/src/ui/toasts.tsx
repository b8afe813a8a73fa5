import { CircleAlert, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { create } from "zustand";
import { findMessage, getMessages, useMessages } from "../i18n/messages.ts";

type Toast = { text: string; isError?: boolean };

const useToastStore = create<Toast[]>(() => []);
const updateToasts = (shouldRetain: (toast: Toast) => boolean, ...addedToasts: Toast[]): void =>
  useToastStore.setState(
    [...useToastStore.getState().filter(shouldRetain).slice(-2), ...addedToasts],
    true,
  );

export function showToast(text: string, isError?: boolean): void {
  const newToast = { text, isError };
  updateToasts((toast) => toast.text !== text, newToast);
  setTimeout(() => updateToasts((toast) => toast !== newToast), isError ? 10_000 : 3500);
}

export function getErrorMessage(error: unknown): string {
  const { code = "", message } = error as Error & { code?: string };
  return findMessage(getMessages().errors, code) ?? message;
}

/** Runs `action` and shows an error toast if it throws or rejects. Never rejects. */
export async function runWithErrorToast(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    showToast(getErrorMessage(error), true);
  }
}

export function ToastHost() {
  const messages = useMessages();
  const toasts = useToastStore();
  const popoverRef = useRef<HTMLDivElement>(null);
  // Reopening the popover moves it to the front of the top layer, above any newer modal dialog.
  useEffect(() => {
    popoverRef.current?.togglePopover(false);
    popoverRef.current?.togglePopover(toasts.length > 0);
  }, [toasts]);
  return (
    <div className="toast-list" popover="manual" ref={popoverRef}>
      {toasts.map((visibleToast) => (
        <div
          key={visibleToast.text}
          className="toast"
          role={visibleToast.isError ? "alert" : "status"}
        >
          {visibleToast.isError && <CircleAlert />}
          <span>{visibleToast.text}</span>
          <button
            type="button"
            aria-label={messages.close}
            onClick={() => updateToasts((toast) => toast !== visibleToast)}
          >
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
