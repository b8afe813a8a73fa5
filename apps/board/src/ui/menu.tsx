import type { Point } from "@gesso/canvas-doc";
import { Check, type LucideIcon } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useLayoutEffect, useRef } from "react";
import { create } from "zustand";
import { formatKeyCombo } from "./key-combo.ts";
import { clampToContainer, POPUP_MARGIN_PX } from "./popup-position.ts";
import { runWithErrorToast } from "./toasts.tsx";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  keys?: string[];
  checked?: boolean;
  disabled?: boolean;
  danger?: boolean;
  run(): unknown;
}

type MenuState = { position: Point; groups: MenuItem[][]; previousFocus: Element | null };

const useMenuStore = create<{ activeMenu?: MenuState }>(() => ({}));

/**
 * Opens a menu at `position`, in client coordinates. Disabled items and empty groups are omitted.
 */
export function openMenu(position: Point, itemGroups: MenuItem[][]): void {
  const groups = itemGroups
    .map((items) => items.filter(({ disabled }) => !disabled))
    .filter((items) => items.length);
  if (groups.length)
    useMenuStore.setState({
      activeMenu: { position, groups, previousFocus: document.activeElement },
    });
}

export function openMenuBelow({ currentTarget }: MouseEvent, groups: MenuItem[][]): void {
  const { left, bottom } = currentTarget.getBoundingClientRect();
  openMenu({ x: left, y: bottom + POPUP_MARGIN_PX }, groups);
}

export function MenuHost() {
  const { activeMenu } = useMenuStore();
  const menuRef = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!activeMenu || !menuRef.current) return;
    const { style, offsetWidth, offsetHeight } = menuRef.current;
    const { x, y } = activeMenu.position;
    style.left = `${clampToContainer(x, offsetWidth, innerWidth)}px`;
    style.top = `${clampToContainer(y, offsetHeight, innerHeight)}px`;
    menuRef.current.focus();
    const closeOnOutsidePress = ({ target }: Event): void => {
      if (!menuRef.current?.contains(target as Node))
        useMenuStore.setState({ activeMenu: undefined });
    };
    addEventListener("pointerdown", closeOnOutsidePress, true);
    return () => removeEventListener("pointerdown", closeOnOutsidePress, true);
  }, [activeMenu]);
  if (!activeMenu) return null;

  function closeMenu(): void {
    (activeMenu?.previousFocus as HTMLElement | null)?.focus({ preventScroll: true });
    useMenuStore.setState({ activeMenu: undefined });
  }
  function handleKeyDown(event: KeyboardEvent): void {
    event.stopPropagation();
    const items = [...event.currentTarget.querySelectorAll("button")];
    const focusedIndex = items.indexOf(document.activeElement as HTMLButtonElement);
    const nextIndex = {
      ArrowDown: focusedIndex + 1,
      ArrowUp: Math.max(focusedIndex, 0) - 1,
      Home: 0,
      End: -1,
    }[event.key];
    if (nextIndex !== undefined) items.at(nextIndex % items.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") closeMenu();
    else return;
    event.preventDefault();
  }

  return (
    <div
      className="menu"
      role="menu"
      tabIndex={-1}
      ref={menuRef}
      onKeyDown={handleKeyDown}
      onContextMenu={(event) => event.preventDefault()}
    >
      {activeMenu.groups.map((items) => (
        <div key={items[0]?.label}>
          {items.map(({ label, icon, keys, checked, danger, run }) => {
            const Icon = checked ? Check : icon;
            const ariaProps =
              checked === undefined
                ? { role: "menuitem" }
                : { role: "menuitemcheckbox", "aria-checked": checked };
            return (
              <button
                key={label}
                type="button"
                className={danger ? "error" : undefined}
                {...ariaProps}
                onClick={() => {
                  closeMenu();
                  void runWithErrorToast(run);
                }}
              >
                <i>{Icon && <Icon />}</i>
                {label}
                {keys?.[0] && <kbd aria-hidden>{formatKeyCombo(keys[0])}</kbd>}
              </button>
            );
          })}
        </div>
      ))}
    </div>
  );
}
