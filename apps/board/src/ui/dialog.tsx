import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { create } from "zustand";
import { getMessages, useMessages } from "../i18n/messages.ts";

type DialogState = {
  title: string;
  body: ReactNode;
  isWide?: boolean;
  onClose(formData?: FormData): void;
};

const useDialogStore = create<{ activeDialog?: DialogState }>(() => ({}));

/**
 * Opens a modal dialog. Resolves when it closes, with the data of a submitted `<form
 * method="dialog">` in `body`, or with undefined if it was dismissed.
 */
export function openDialog(title: string, body: ReactNode, isWide?: boolean) {
  return new Promise<FormData | undefined>((resolve) => {
    useDialogStore.setState({ activeDialog: { title, body, isWide, onClose: resolve } });
  });
}

function renderDialogForm(content: ReactNode, submitLabel: string, variant: string): ReactNode {
  return (
    <form method="dialog" className="stack">
      {content}
      <div className="row justify-end">
        <button
          type="button"
          className="button"
          onClick={(event) => event.currentTarget.closest("dialog")?.close()}
        >
          {getMessages().cancel}
        </button>
        <button type="submit" value="sent" className={`button ${variant}`}>
          {submitLabel}
        </button>
      </div>
    </form>
  );
}

export async function openConfirmDialog(
  title: string,
  text: string,
  submitLabel: string,
): Promise<boolean> {
  return !!(await openDialog(title, renderDialogForm(<p>{text}</p>, submitLabel, "danger")));
}

export async function openPromptDialog(
  title: string,
  label: string,
  defaultValue = "",
  inputType = "text",
) {
  const field = (
    <input
      name="value"
      type={inputType}
      aria-label={label}
      placeholder={label}
      defaultValue={defaultValue}
      autoComplete="off"
      required
    />
  );
  const formData = await openDialog(title, renderDialogForm(field, getMessages().save, "primary"));
  return formData?.get("value")?.toString().trim();
}

function showModalAndFocus(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
  const field = dialog?.querySelector("input");
  field?.focus();
  field?.select();
}

export function DialogHost() {
  const messages = useMessages();
  const { activeDialog } = useDialogStore();
  const titleId = useId();
  if (!activeDialog) return null;
  return (
    <dialog
      ref={showModalAndFocus}
      className={activeDialog.isWide ? "wide" : undefined}
      aria-labelledby={titleId}
      closedby="any"
      onClose={({ currentTarget: dialog }) => {
        const form = dialog.returnValue && dialog.querySelector("form");
        useDialogStore.setState({ activeDialog: undefined });
        activeDialog.onClose(form ? new FormData(form) : undefined);
      }}
    >
      <header>
        <h2 id={titleId}>{activeDialog.title}</h2>
        <button
          type="button"
          className="icon-button"
          aria-label={messages.close}
          onClick={(event) => event.currentTarget.closest("dialog")?.close()}
        >
          <X />
        </button>
      </header>
      {activeDialog.body}
    </dialog>
  );
}
