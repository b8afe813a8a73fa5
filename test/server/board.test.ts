import { expect, test } from "vitest";
import { createHttpClient, signTestToken } from "../support/http.ts";
import { startServerProcess } from "../support/process.ts";
import { createTempDirectory, createTestCanvas } from "../support/server.ts";

test("by default the server serves the board, prints no token and creates no canvas", async () => {
  const server = await startServerProcess(createTempDirectory());
  const page = await fetch(server.url);
  expect(page.headers.get("content-security-policy")).not.toMatch(/unsafe|\*|https?:/);
  const script = await fetch(`${server.url}/${/static\/[^"]+\.js/.exec(await page.text())}`);
  expect(script.headers.get("cache-control")).toContain("immutable");
  expect(script.headers.get("content-encoding")).toBe("gzip");
  await script.body.cancel();
  for (const path of ["/static/missing.js", "/static/..%2f..%2fcli.js"])
    expect((await fetch(server.url + path)).status).toBe(404);
  const service = createHttpClient(server, await signTestToken("host", { scope: "service" }));
  expect((await service.get("/api/changes")).data.changes).toEqual([]);
  await server.stop("SIGTERM");
  expect(server.output).toBe(`Gesso is serving at ${server.url}\n`);
});

test("the example canvas is created once, and is not recreated after deletion", async () => {
  const directory = createTempDirectory();
  async function startAndSignIn() {
    const server = await startServerProcess(directory, { env: { GESSO_SIGN_IN: "designer" } });
    const link = new URLSearchParams(new URL(await server.waitForBoardUrl()).hash.slice(1));
    const example = createHttpClient(server, link.get("token")).canvas("example");
    return { canvasId: link.get("canvas"), example, stop: () => server.stop("SIGTERM") };
  }
  const first = await startAndSignIn();
  const revision = await first.example.revision();
  await first.stop();
  const second = await startAndSignIn();
  expect([second.canvasId, await second.example.revision()]).toEqual(["example", revision]);
  await second.example.delete();
  await second.stop();
  const third = await startAndSignIn();
  expect([third.canvasId, (await third.example.get()).status]).toEqual([null, 404]);
});

test("a share link grants its role on one canvas, until it is revoked", async () => {
  const { server, owner, editor, agent } = await createTestCanvas();
  for (const caller of [editor, agent]) {
    expect((await caller.post("/links", { role: "viewer" })).status).toBe(403);
    expect((await caller.get("/links")).status).toBe(403);
  }
  expect((await owner.post("/links", { role: "owner" })).status).toBe(400);
  const link = (await owner.post("/links", { role: "viewer", name: "客户/A: 1" })).data;
  const { links } = (await owner.get("/links")).data;
  expect(links).toMatchObject([{ user: link.user, role: "viewer", name: "客户/A: 1" }]);

  const linkClient = createHttpClient(server, link.token);
  expect((await linkClient.canvas("board").read()).role).toBe("viewer");
  expect((await linkClient.canvas("board").patch("", { title: "Mine" })).status).toBe(403);
  expect((await linkClient.post("/api/canvas", { id: "another" })).status).toBe(403);

  await owner.delete(`/members/${encodeURIComponent(link.user)}`);
  for (const { token } of [link, ...links])
    expect((await createHttpClient(server, token).canvas("board").get()).status).toBe(404);
  await owner.delete();
  expect((await linkClient.post("/api/canvas", { id: "board" })).status).toBe(403);
});
