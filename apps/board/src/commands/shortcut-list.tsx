import { getMessages } from "../i18n/messages.ts";
import { openDialog } from "../ui/dialog.tsx";
import { formatKeyCombo } from "../ui/key-combo.ts";
import type { MenuItem } from "../ui/menu.tsx";

export function openShortcutList(commands: MenuItem[]): Promise<unknown> {
  const messages = getMessages();
  const commandShortcuts = commands.flatMap(({ label, keys }) => (keys ? [[label, keys[0]]] : []));
  const rows = [...commandShortcuts, ...messages.builtInShortcuts].map(([label, keys = ""]) => (
    <div key={label}>
      <dt>{label}</dt>
      <dd>
        <kbd>{formatKeyCombo(keys)}</kbd>
      </dd>
    </div>
  ));
  return openDialog(messages.shortcuts, <dl className="shortcut-list">{rows}</dl>, true);
}
