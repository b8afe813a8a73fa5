import type { GessoClient } from "@gesso/client-adapter";
import { getMessages } from "../i18n/messages.ts";
import { navigateTo } from "../state/session.ts";
import { openDialog } from "../ui/dialog.tsx";
import { getFileStem, pickFiles } from "../ui/files.ts";
import { getErrorMessage } from "../ui/toasts.tsx";

/** Prompts for a file and imports it into a new canvas. Deletes the canvas if the import fails. */
export async function importCanvasFromFile(client: GessoClient): Promise<void> {
  const [file] = await pickFiles(".canvas,.json");
  if (!file) return;
  const api = client.canvas((await client.create({ title: getFileStem(file) })).id);
  const { warnings } = await api.importFile(file).catch(async (error) => {
    await api.delete({ permanent: true });
    throw new Error(`${file.name}: ${getErrorMessage(error)}`, { cause: error });
  });
  navigateTo(api.id);
  const warningItems = warnings.map(({ path, message }) => <li key={path + message}>{message}</li>);
  if (warningItems.length)
    await openDialog(getMessages().importWarnings, <ul className="bullet-list">{warningItems}</ul>);
}
