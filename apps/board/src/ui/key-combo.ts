const IS_APPLE_PLATFORM = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** Converts a keyboard event to the format of `MenuItem.keys`, such as `Mod+Shift+Z`. */
export function toKeyCombo({
  key,
  code,
  ctrlKey,
  metaKey,
  shiftKey,
  altKey,
}: KeyboardEvent): string {
  // Use the physical key (`code`) for digits, and for letters on non-Latin keyboard layouts.
  const physicalKey = /^(?:Digit|Key)(.)$/.exec(code)?.[1];
  const usesPhysicalKey = physicalKey && (code.startsWith("Digit") || !/^[ -~]+$/.test(key));
  const keyName = usesPhysicalKey ? physicalKey : key.length === 1 ? key.toUpperCase() : key;
  // Omit Shift for symbols such as "?", where `key` already reflects it.
  const hasShiftModifier = shiftKey && /^\w/.test(keyName);
  return [(ctrlKey || metaKey) && "Mod", altKey && "Alt", hasShiftModifier && "Shift", keyName]
    .filter(Boolean)
    .join("+");
}

export function formatKeyCombo(keyCombo: string): string {
  return IS_APPLE_PLATFORM
    ? keyCombo.replace("Mod+", "⌘").replace("Shift+", "⇧")
    : keyCombo.replace("Mod", "Ctrl");
}
