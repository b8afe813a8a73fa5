import type { Point } from "@gesso/canvas-doc";
import { isShallowEqual, type Live, ObservableValue } from "../common/observable.ts";
import type { Replica } from "../replica/replica.ts";
import type { UpdatePresence } from "./local-presence.ts";
import { filterUserTabs, type PeerTracker } from "./peers.ts";

export type UserFocus = ReturnType<typeof trackUserFocus>;

/** Publishes the user's active tab, selection and cursor as presence. */
export function trackUserFocus(
  replica: Replica,
  updatePresence: UpdatePresence,
  peers: PeerTracker,
) {
  const { content, model, lifetime } = replica;
  const selection = new ObservableValue<readonly string[]>([], isShallowEqual);
  selection.subscribe((ids) => updatePresence({ selectedNodeIds: [...ids] }, "now"));
  content.subscribe(({ nodeIds }) => {
    const isDeleted = (id: string): boolean => nodeIds.has(id) && !model.node(id);
    if (selection.get().some(isDeleted))
      selection.set(selection.get().filter((id) => !isDeleted(id)));
  });

  /** Routes view operations to this tab. `activeAt` exceeds other tabs' despite clock skew. */
  function activateTab(): void {
    const otherTabs = filterUserTabs(peers.list.get(), replica.getActor()?.person);
    updatePresence({
      activeAt: Math.max(Date.now(), ...otherTabs.map(({ activeAt = 0 }) => activeAt + 1)),
    });
  }
  if (!globalThis.document?.hidden) activateTab();
  lifetime.addWindowListener(["focus", "pointerdown", "keydown"], activateTab);

  return {
    activate: activateTab,
    selection: selection as Live<readonly string[]>,
    select(ids: readonly string[]): void {
      activateTab();
      selection.set([...new Set(ids)]);
    },
    /** Publishes `point`, in canvas coordinates. Omit it when the pointer leaves the canvas. */
    setCursor: (point?: Point): void =>
      updatePresence({ cursor: point && { x: point.x, y: point.y } }),
  };
}
