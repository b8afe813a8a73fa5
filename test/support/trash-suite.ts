import { getAssetScope, scanCanvases, verifyLog } from "@gesso/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fetchAssetText } from "./canvas-history.ts";
import { seedHistory } from "./history.ts";
import { buildImageNode } from "./samples.ts";

const DAY_MS = 86_400_000;
const listRecords = (store) => Array.fromAsync(scanCanvases(store));

/** Returns a `wrapStore` option, and a function that blocks the next call of a store method. */
function createStoreGate() {
  let gate;
  const wrapMethod =
    (name, method) =>
    async (...args) => {
      if (gate?.name === name) {
        const { reached, released } = gate;
        gate = undefined;
        reached.resolve();
        await released.promise;
      }
      return method(...args);
    };
  const methodNames = ["deleteCanvas", "commit", "listEvents", "listUpdates", "getLatestSnapshot"];
  return {
    wrapStore: (store) => ({
      ...store,
      ...Object.fromEntries(methodNames.map((name) => [name, wrapMethod(name, store[name])])),
    }),
    blockNextCall(name) {
      gate = { name, reached: Promise.withResolvers(), released: Promise.withResolvers() };
      return { reached: gate.reached.promise, release: gate.released.resolve };
    },
  };
}

/**
 * @param startServers Resolves to two servers on one store, which may be the same server, and
 *   `startAnother`, which starts or restarts one. Its options apply to the first server.
 */
export function describeTrash(name, startServers) {
  describe(`the trash on ${name}`, () => {
    test("hides a deleted canvas from everyone, and undelete brings it back whole", async () => {
      const { server, otherServer } = await startServers();
      const { owner, assetUrl } = await seedHistory(server);
      await owner.put("/members/guest", { role: "editor" });
      const [guest, account, service] = [
        await otherServer.createClient("guest"),
        await otherServer.createClient("owner"),
        await otherServer.createClient("host", { scope: "service" }),
      ];
      const [content, events] = [await guest.canvas("board").read(), await owner.events()];
      const { cursor } = (await service.get("/api/changes")).data;
      expect((await guest.canvas("board").delete()).status).toBe(403);
      expect((await owner.delete()).status).toBe(200);

      for (const client of [guest, account, service]) {
        for (const path of ["", "/events", "/members", "/export", "/approvals"])
          expect((await client.canvas("board").get(path)).status).toBe(404);
        expect((await client.get(assetUrl)).status).toBe(404);
        expect((await client.canvas("board").delete()).status).toBe(404);
        expect((await client.get("/api/canvas")).data.canvases).toEqual([]);
      }
      const deletion = (await service.get(`/api/changes?after=${cursor}`)).data;
      expect(deletion.changes).toMatchObject([{ canvasId: "board", deleted: true }]);
      expect((await account.get("/api/trash")).data.canvases).toMatchObject([
        { id: "board", deletedBy: "owner" },
      ]);
      expect((await guest.get("/api/trash")).data.canvases).toEqual([]);
      expect((await guest.canvas("board").post("/undelete")).status).toBe(404);
      const readOnly = await server.createClient("owner", { scope: "read" });
      expect((await readOnly.canvas("board").post("/undelete")).status).toBe(403);
      const [trashedRecord] = await listRecords(server.store);
      expect((await verifyLog(server.store, trashedRecord)).fault).toBeUndefined();

      expect((await service.canvas("board").post("/undelete")).status).toBe(200);
      expect(await guest.canvas("board").read()).toEqual(content);
      const laterEvents = await owner.events();
      expect(laterEvents.slice(0, events.length)).toEqual(events);
      expect(laterEvents.slice(-2)).toMatchObject([
        { kind: "trashed", person: "owner" },
        { kind: "undeleted", person: "host" },
      ]);
      expect(await fetchAssetText(otherServer, assetUrl, owner.token)).toBe("the bytes of a file");
      expect(
        (await service.get(`/api/changes?after=${deletion.cursor}`)).data.changes,
      ).toMatchObject([{ canvasId: "board", deleted: false }]);
    });

    test("cancels pending approvals", async () => {
      const { server } = await startServers();
      const account = await server.createClient("owner");
      await account.post("/api/canvas", {
        id: "board",
        canvasData: { nodes: [buildImageNode("a")] },
      });
      const owner = account.canvas("board");
      const agent = (await server.createClient("owner", { agent: "assistant" })).canvas("board");
      const plan = { operation: "delete_node", operationId: "op", sourceNodeIds: ["a"] };
      expect(
        (await agent.propose({ ...plan, baseCanvasRevision: await owner.revision() })).status,
      ).toBe(202);
      await owner.delete();
      await owner.post("/undelete");
      expect([await owner.approvals(), (await owner.operation("op")).state]).toEqual([
        [],
        "cancelled",
      ]);
    });

    test("frees the id, keeps each trashed canvas, and never replaces a live one", async () => {
      const { server, otherServer } = await startServers();
      const [first, second] = [
        await server.createClient("first"),
        await otherServer.createClient("second"),
      ];
      for (const title of ["older", "newer"]) {
        await first.post("/api/canvas", { id: "board", title });
        await first.canvas("board").delete();
      }
      expect((await second.post("/api/canvas", { id: "board", title: "live" })).status).toBe(201);
      expect((await first.canvas("board").post("/undelete")).error).toMatchObject({
        code: "already_exists",
        message: expect.stringContaining("another canvas has that id"),
      });
      const firstPage = (await first.get("/api/trash?limit=1")).data;
      const secondPage = (
        await first.get(`/api/trash?after=${encodeURIComponent(firstPage.nextCursor)}`)
      ).data;
      const trash = [...firstPage.canvases, ...secondPage.canvases];
      expect(trash.map(({ title }) => title).sort()).toEqual(["newer", "older"]);

      expect((await first.canvas("board").delete("?permanent=true")).status).toBe(200);
      expect((await second.canvas("board").read()).title).toBe("live");
      await second.canvas("board").delete("?permanent=true");
      const { epoch } = trash.find(({ title }) => title === "newer");
      expect((await first.canvas("board").post(`/undelete?epoch=${epoch}`)).status).toBe(404);
      expect((await first.canvas("board").post("/undelete")).data.title).toBe("older");
      expect(await listRecords(server.store)).toHaveLength(1);
    });

    test("erases a canvas and its assets after 30 days, and not before", async () => {
      const { server, startAnother } = await startServers();
      const { owner } = await seedHistory(server);
      await owner.delete();
      const [record] = await listRecords(server.store);
      vi.useFakeTimers({
        toFake: ["Date"],
        now: Date.now() + 29 * DAY_MS,
        shouldAdvanceTime: true,
      });
      onTestFinished(() => vi.useRealTimers());
      const laterAccount = await server.createClient("owner");
      await laterAccount.post("/api/canvas", { id: "recent" });
      await laterAccount.canvas("recent").delete();
      expect((await laterAccount.get("/api/trash")).data.canvases).toHaveLength(2);
      vi.setSystemTime(Date.now() + 2 * DAY_MS);
      const assets = await startAnother();
      await expect
        .poll(async () => (await listRecords(server.store)).map(({ state }) => state.id))
        .toEqual(["recent"]);
      expect(await Array.fromAsync(assets.list(getAssetScope(record)))).toEqual([]);
    });

    const secretCanvas = {
      id: "board",
      title: "secret",
      canvasData: { nodes: [buildImageNode("secret")] },
    };
    test.each([
      ["a permanent delete", "deleteCanvas", (canvas) => canvas.delete("?permanent=true")],
      ["a delete", "getLatestSnapshot", (canvas) => canvas.delete()],
      ["a rename", "commit", (canvas) => canvas.patch("", { title: "old" })],
      [
        "a save",
        "commit",
        (canvas, baseCanvasRevision) =>
          canvas.put("", {
            baseCanvasRevision,
            merge: true,
            canvasData: { nodes: [buildImageNode("old")] },
          }),
      ],
      [
        "an import",
        "commit",
        (canvas) => canvas.post("/import", { nodes: [buildImageNode("old")] }),
      ],
      ["a read", "listUpdates", (canvas) => canvas.get()],
      ["an export", "listUpdates", (canvas) => canvas.get("/export")],
      ["an event list", "listEvents", (canvas) => canvas.get("/events")],
      ["a revision read", "listUpdates", (canvas, revision) => canvas.get(`?revision=${revision}`)],
      ["a diff", "listUpdates", (canvas, revision) => canvas.get(`/diff?from=${revision}`)],
    ])(
      "%s, delayed in %s, does not reach a new canvas with the same id",
      async (_name, method, sendRequest) => {
        const { wrapStore, blockNextCall } = createStoreGate();
        const { server, otherServer } = await startServers({ wrapStore });
        // The same owner passes every check of access, so only the epoch can reject the request.
        const [account, otherAccount] = [
          await server.createClient("owner"),
          await otherServer.createClient("owner"),
        ];
        const { canvasRevision } = (await otherAccount.post("/api/canvas", { id: "board" })).data;
        const { reached, release } = blockNextCall(method);
        const delayedResponse = sendRequest(account.canvas("board"), canvasRevision);
        await reached;
        const deletion = otherAccount.canvas("board").delete("?permanent=true");
        await expect.poll(() => server.store.getCanvas("board")).toBeUndefined();
        expect((await otherAccount.post("/api/canvas", secretCanvas)).status).toBe(201);
        release();
        await deletion;
        expect((await delayedResponse).status).toBe(404);
        expect(await account.canvas("board").read()).toMatchObject({ title: "secret" });
      },
    );
  });
}
