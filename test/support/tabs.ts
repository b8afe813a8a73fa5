import { connectCanvas } from "@gesso/client-adapter";
import { expect, onTestFinished } from "vitest";

/** Connects to the canvas `board` until the test ends. `offline` defaults to false. */
export function createTab(server, { token }, options = {}) {
  const tab = connectCanvas({
    url: server.url,
    canvasId: "board",
    token,
    offline: false,
    ...options,
  });
  onTestFinished(tab.close);
  return tab;
}

export const waitForState = (tab, state) => expect.poll(() => tab.status.get().state).toBe(state);

/** Creates a tab, and waits for its initial sync. */
export async function openTab(server, user, options) {
  const tab = createTab(server, user, options);
  await expect.poll(() => tab.status.get().state).toMatch(/saved|read-only/);
  return tab;
}

/** Waits until all `tabs` are saved and equal the canvas data that `reader` fetches. */
export async function waitForConvergence(reader, ...tabs) {
  await Promise.all(tabs.map((tab) => tab.saved()));
  const { canvasData } = await reader.read();
  for (const tab of tabs) await expect.poll(() => tab.toCanvasData()).toEqual(canvasData);
  return canvasData;
}

/** Disconnects `tabs`, runs `edit`, reconnects them, and waits for convergence. */
export async function editConcurrently(reader, tabs, edit) {
  await waitForConvergence(reader, ...tabs);
  for (const tab of tabs) tab.disconnect();
  edit();
  for (const tab of tabs) tab.reconnect();
  return waitForConvergence(reader, ...tabs);
}

/** Waits until `receiver` has the current presence state of `sender`. */
export async function waitForPresence(sender, receiver) {
  const cursor = { x: Math.random(), y: 0 };
  sender.setCursor(cursor);
  await expect.poll(() => receiver.peers.get().map((peer) => peer.cursor)).toContainEqual(cursor);
}
