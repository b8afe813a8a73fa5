import { connectCanvas, createClient } from "@gesso/client-adapter";
import { expect, onTestFinished, test, vi } from "vitest";
import { signTestToken } from "../support/http.ts";
import { buildStarterCanvas } from "../support/samples.ts";
import { startTestServer } from "../support/server.ts";

async function setUpCanvas() {
  const { url } = await startTestServer();
  const token = await signTestToken("owner");
  const client = createClient({ url, token });
  const { id: canvasId } = await client.create({ canvasData: buildStarterCanvas() });
  return {
    requestApproval: () =>
      client.canvas(canvasId).propose({ operation: "delete_node", sourceNodeIds: ["hero"] }),
    async openCanvas(options = {}) {
      const canvas = connectCanvas({ url, token, canvasId, offline: false, ...options });
      onTestFinished(canvas.close);
      await canvas.ready;
      return canvas;
    },
  };
}

test("the first approvals.get() after ready lists an approval that was already pending", async () => {
  const { requestApproval, openCanvas } = await setUpCanvas();
  await requestApproval();
  expect((await openCanvas()).approvals.get()).toMatchObject([{ targets: ["hero"] }]);
});

test("approvals are requested only once one is pending, even without an observer", async () => {
  const { requestApproval, openCanvas } = await setUpCanvas();
  const fetchSpy = vi.fn(fetch);
  const canvas = await openCanvas({ fetch: fetchSpy });
  await expect.poll(() => canvas.status.get().state).toBe("saved");
  expect(fetchSpy).not.toHaveBeenCalled();
  await requestApproval();
  await expect.poll(() => fetchSpy.mock.calls).toHaveLength(1);
  await expect.poll(canvas.approvals.get).toMatchObject([{ targets: ["hero"] }]);
});

test("ready resolves even if the request for approvals never completes", async () => {
  const { requestApproval, openCanvas } = await setUpCanvas();
  await requestApproval();
  const canvas = await openCanvas({ fetch: () => new Promise(() => {}) });
  expect(canvas.node("hero")).toBeDefined();
});
