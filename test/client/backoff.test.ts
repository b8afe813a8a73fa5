import { expect, onTestFinished, test, vi } from "vitest";
import { computeBackoffMs } from "../../packages/client-adapter/src/http/backoff.ts";
import { seedCanvas, startTestServer } from "../support/server.ts";
import { openTab } from "../support/tabs.ts";

function mockRandom(value) {
  onTestFinished(() => vi.restoreAllMocks());
  vi.spyOn(Math, "random").mockReturnValue(value);
}

test.each([
  [0, [50, 100, 200, 1250, 1250]],
  [1, [200, 400, 800, 5000, 5000]],
])(
  "the delay doubles up to a maximum, with jitter for the random value %d",
  (randomValue, expectedDelaysMs) => {
    mockRandom(randomValue);
    expect([0, 1, 2, 5, 5000].map((failureCount) => computeBackoffMs(failureCount))).toEqual(
      expectedDelaysMs,
    );
  },
);

test("a disconnected tab reconnects with exponential backoff and jitter", async () => {
  const server = await startTestServer();
  await openTab(server, (await seedCanvas(server)).owner);
  mockRandom(1 / 64);
  const setTimeoutSpy = vi.spyOn(globalThis, "setTimeout");
  await server.stop();
  // These fractional delays distinguish the backoff timers from all other timers.
  const expectedDelaysMs = [52.34375, 104.6875, 209.375];
  const getScheduledDelays = () =>
    setTimeoutSpy.mock.calls.map(([, ms]) => ms).filter((ms) => expectedDelaysMs.includes(ms));
  await expect.poll(getScheduledDelays).toEqual(expectedDelaysMs);
});
