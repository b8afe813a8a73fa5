import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { createTestCanvas } from "../support/server.ts";
import { openTab, waitForState } from "../support/tabs.ts";

test("a connected editor is notified of a demotion and a promotion without reconnecting", async () => {
  const { server, owner, editor } = await createTestCanvas();
  let socketCount = 0;
  class CountingWebSocket extends WebSocket {
    constructor(...args) {
      super(...args);
      socketCount++;
    }
  }
  const tab = await openTab(server, editor, { WebSocket: CountingWebSocket });
  await owner.put("/members/editor", { role: "viewer" });
  await waitForState(tab, "read-only");
  expect(() => tab.renameNode("hero", "Refused")).toThrow("read-only");

  await owner.put("/members/editor", { role: "editor" });
  await waitForState(tab, "saved");
  tab.renameNode("hero", "Allowed");
  await tab.saved();
  expect([(await owner.node("hero")).data.title, socketCount]).toEqual(["Allowed", 1]);
});
