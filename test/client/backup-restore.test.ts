import { expect, test } from "vitest";
import { createTestCanvas, takeBackup } from "../support/server.ts";
import { openTab, waitForConvergence, waitForState } from "../support/tabs.ts";

test.each([
  ["an explicit reconnect", (tab) => tab.reconnect()],
  ["an automatic reconnect", () => {}],
])("saved() waits until a restored server has the edits again, after %s", async (_, reconnect) => {
  const { server, owner } = await createTestCanvas();
  const restoreBackup = await takeBackup(server);
  const tab = await openTab(server, owner);
  tab.renameNode("hero", "After the backup");
  await tab.saved();
  await restoreBackup();
  await waitForState(tab, "offline");
  await server.start();
  reconnect(tab);
  await tab.saved();
  expect(tab.status.get().state).toBe("saved");
  expect((await owner.node("hero")).data.title).toBe("After the backup");
});

test("an acknowledged write that loses to a write on the restored server is reported", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const restoreBackup = await takeBackup(server);
  const tab = await openTab(server, owner);
  const conflicts = [];
  tab.onConflict((conflict) => conflicts.push(conflict));
  tab.renameNode("hero", "Before the restore");
  tab.text("caption").set("Big Summer sale");
  await tab.saved();
  tab.disconnect();
  await restoreBackup();
  await server.start();
  const otherTab = await openTab(server, editor);
  otherTab.renameNode("hero", "After the restore");
  otherTab.text("caption").set("Summer sale now");
  await otherTab.saved();
  tab.reconnect();
  await waitForConvergence(owner, tab, otherTab);
  expect(tab.node("caption").data.text).toBe("Big Summer sale now");
  expect(conflicts).toEqual([
    {
      nodeId: "hero",
      path: "data.title",
      lostValue: "Before the restore",
      currentValue: "After the restore",
    },
  ]);
});

test("saved() resolves at once after disconnect() if all edits were acknowledged", async () => {
  const { server, owner } = await createTestCanvas();
  const tab = await openTab(server, owner);
  tab.renameNode("hero", "Saved");
  await tab.saved();
  tab.disconnect();
  await expect(tab.saved()).resolves.toBeUndefined();
});
