import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { RoomPresence } from "../rooms/presence.ts";
import { PresenceRelay } from "./presence-relay.ts";

const buildEntry = (clientId, clock, person) => ({
  clientId,
  clock,
  json: JSON.stringify({ padding: "x".repeat(60_000) }),
  identity: { person },
});

test("large states are coalesced while the bus is busy, and the latest one is relayed", async () => {
  const presence = new RoomPresence(65_536);
  const [clocks, publication] = [[], Promise.withResolvers()];
  new PresenceRelay(presence, ({ entries }) => {
    clocks.push(...entries.map(({ clock }) => clock));
    return publication.promise;
  });
  for (let clock = 1; clock <= 10; clock++) {
    presence.setRecord(buildEntry(1, clock, "viewer"));
    await sleep(10);
  }
  expect(clocks).toEqual([1]);
  publication.resolve(1);
  await expect.poll(() => clocks.at(-1)).toBe(10);
});

test("relayed states count towards the budgets, and a full room still accepts a small state", () => {
  const presence = new RoomPresence(65_536);
  const relay = new PresenceRelay(presence, async () => 1);
  const entries = Array.from({ length: 600 }, (_, index) =>
    buildEntry(index, 1, `person${Math.floor(index / 30)}`),
  );
  relay.receiveMessage("remote", { type: "some", entries });
  expect(presence.getTabStates("person0").size).toBe(17);
  expect(presence.records.size).toBe(139);
  expect(presence.setRecord({ ...buildEntry(1000, 1, "owner"), json: "{}" })).toBe(true);
  relay.receiveMessage("remote", { type: "all", entries: [] });
  expect(presence.setRecord(buildEntry(1001, 1, "person0"))).toBe(true);
});
