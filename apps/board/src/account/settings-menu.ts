import { listLocalCopies } from "@gesso/client-adapter";
import { LogOut } from "lucide-react";
import { getMessages } from "../i18n/messages.ts";
import { signOut } from "../state/session.ts";
import { type Settings, useSettings } from "../state/settings.ts";
import { openConfirmDialog } from "../ui/dialog.tsx";
import type { MenuItem } from "../ui/menu.tsx";

export function createSettingsMenu(): MenuItem[][] {
  const messages = getMessages();
  const createSettingItem = <Key extends keyof Settings>(
    key: Key,
    value: Settings[Key],
    label: string,
  ) => ({
    label,
    checked: useSettings.getState()[key] === value,
    run: () => useSettings.setState({ [key]: value }),
  });
  async function confirmAndSignOut(): Promise<void> {
    const hasUnsavedEdits = (await listLocalCopies()).some((localCopy) => localCopy.unsaved);
    if (
      !hasUnsavedEdits ||
      (await openConfirmDialog(messages.signOut, messages.signOutUnsavedWarning, messages.signOut))
    )
      await signOut();
  }
  return [
    (["system", "light", "dark"] as const).map((theme) =>
      createSettingItem("theme", theme, messages.themes[theme]),
    ),
    [createSettingItem("language", "en", "English"), createSettingItem("language", "zh", "中文")],
    [{ label: messages.signOut, icon: LogOut, run: confirmAndSignOut }],
  ];
}
