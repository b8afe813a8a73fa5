import type { LucideIcon } from "lucide-react";
import type { MouseEvent } from "react";
import { formatKeyCombo } from "./key-combo.ts";
import { runWithErrorToast } from "./toasts.tsx";

interface IconButtonProps {
  icon?: LucideIcon;
  label: string;
  keys?: string[];
  checked?: boolean;
  disabled?: boolean;
  /** Renders `label` next to the icon instead of in a tooltip. */
  showLabel?: boolean;
  run(event: MouseEvent<HTMLElement>): unknown;
}

export function IconButton({
  icon: Icon,
  label,
  keys,
  checked,
  disabled,
  showLabel,
  run,
}: IconButtonProps) {
  return (
    <button
      type="button"
      className={showLabel ? "button ghost" : "icon-button"}
      aria-label={label}
      aria-pressed={checked}
      data-tooltip={
        showLabel ? undefined : [label, keys?.[0] && formatKeyCombo(keys[0])].join("  ").trim()
      }
      disabled={disabled}
      onClick={(event) => runWithErrorToast(() => run(event))}
    >
      {Icon && <Icon />}
      {showLabel && label}
    </button>
  );
}
