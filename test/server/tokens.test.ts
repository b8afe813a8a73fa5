import { once } from "node:events";
import { createServer, request } from "node:http";
import { agentRoutes } from "@gesso/agent";
import { connectCanvas } from "@gesso/client-adapter";
import { signToken } from "@gesso/server";
import { decodeJwt, exportJWK, generateKeyPair, SignJWT } from "jose";
import { describe, expect, onTestFinished, test } from "vitest";
import { applyEventToRecord } from "../../packages/server/src/events/canvas-record.ts";
import { chainEvent } from "../../packages/server/src/events/hash-chain.ts";
import { createHttpClient, SECRET, signTestToken } from "../support/http.ts";
import { createTestCanvas } from "../support/server.ts";

const getNowSeconds = () => Math.floor(Date.now() / 1000);
const signHostClaims = (claims) =>
  new SignJWT({ sub: "owner", exp: getNowSeconds() + 600, ...claims })
    .setProtectedHeader({ alg: "HS256" })
    .sign(Buffer.from(SECRET));
const createBoardClient = (server, token) => createHttpClient(server, token).canvas("board");
const fetchStatus = async (server, token) => (await createBoardClient(server, token).get()).status;

/** Starts an identity provider, and a server that accepts its tokens. */
async function createProviderCanvas(scopes) {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const keys = [await exportJWK(publicKey)];
  const provider = createServer((_, response) => response.end(JSON.stringify({ keys })));
  await once(provider.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => provider.close().closeAllConnections());
  const url = `http://127.0.0.1:${provider.address().port}`;
  const signProviderClaims = (claims) =>
    new SignJWT({ sub: "owner", aud: "gesso", exp: getNowSeconds() + 600, ...claims })
      .setProtectedHeader({ alg: "ES256" })
      .sign(privateKey);
  const canvas = await createTestCanvas({ jwks: { url, audience: "gesso", scopes } });
  return { ...canvas, signProviderClaims };
}

describe("a token's lifetime", () => {
  test("is required, in seconds, with clock skew, and a 401 names the rule", async () => {
    const { server, signProviderClaims } = await createProviderCanvas();
    const now = getNowSeconds();
    for (const signClaims of [signHostClaims, signProviderClaims]) {
      for (const [claims, message] of [
        [{ exp: undefined }, /no "exp"/],
        [{ exp: Date.now() }, /"exp".*milliseconds/],
        [{ exp: "never" }, /"exp".*invalid/],
        [{ exp: now - 40 }, /expired/],
        [{ nbf: now + 120 }, /"nbf".*future/],
        [{ iat: now + 120 }, /"iat".*future/],
      ]) {
        expect(await createBoardClient(server, await signClaims(claims)).get()).toMatchObject({
          status: 401,
          error: { message: expect.stringMatching(message) },
        });
      }
      for (const claims of [{ exp: now - 1 }, { nbf: now + 20, iat: now + 20 }])
        expect(await fetchStatus(server, await signClaims(claims))).toBe(200);
    }
  });

  test("within the clock skew, still yields a usable delegation", async () => {
    const { server } = await createTestCanvas();
    const exp = getNowSeconds() - 1;
    const board = createBoardClient(server, await signHostClaims({ exp }));
    const { token } = (await board.post("/delegations", { agent: "assistant" })).data;
    expect([await fetchStatus(server, token), decodeJwt(token).exp]).toEqual([200, exp + 30]);
  });
});

test("a short secret is rejected, and the error omits it", async () => {
  const secret = "s".repeat(31);
  const message = /^(?!.*sss).*at least 32 bytes/;
  await expect(signToken({ secret, user: "owner" })).rejects.toThrow(message);
  await expect(createTestCanvas({ secret })).rejects.toThrow(message);
});

describe("scopes", () => {
  const fetchWriteStatus = async (server, token) =>
    (await createBoardClient(server, token).patch("", { title: "New" })).status;

  test("fail closed, in `scope` and `scp`, as a string or an array", async () => {
    const { server, signProviderClaims } = await createProviderCanvas();
    for (const signClaims of [signHostClaims, signProviderClaims]) {
      for (const [claims, status] of [
        [{}, 200],
        [{ scope: "openid profile email offline_access" }, 200],
        [{ scope: "openid", scp: ["read", "write"] }, 200],
        [{ scope: "readonly" }, 403],
        [{ scope: ["openid", "canvas:read"] }, 403],
        [{ scp: "read" }, 403],
        [{ scope: "openid", scp: ["canvas:write"] }, 403],
      ]) {
        const token = await signClaims(claims);
        expect([
          claims,
          await fetchStatus(server, token),
          await fetchWriteStatus(server, token),
        ]).toEqual([claims, 200, status]);
      }
    }
  });

  test("of a provider grant `service` and `write` only as the operator mapped them", async () => {
    const unmapped = await createProviderCanvas();
    const mapped = await createProviderCanvas({ service: ["admin"], write: ["canvas:write"] });
    const fetchStrangerStatus = async ({ server, signProviderClaims }, scope) =>
      fetchStatus(server, await signProviderClaims({ sub: "stranger", scope }));
    expect(await fetchStrangerStatus(unmapped, "openid profile service")).toBe(404);
    expect(await fetchStrangerStatus(mapped, "service")).toBe(404);
    expect(await fetchStrangerStatus(mapped, "openid admin")).toBe(200);
    const token = await mapped.signProviderClaims({ scp: ["canvas:write"], delegation: true });
    expect(await fetchWriteStatus(mapped.server, token)).toBe(200);
  });

  test("that only read are named in a 403 and in the client's error", async () => {
    const { server, signProviderClaims } = await createProviderCanvas();
    const token = await signProviderClaims({ scope: "openid canvas:read" });
    const reason = /"canvas:read".*--jwt-write-scopes/;
    const api = createHttpClient(server, token);
    expect((await api.post("/api/canvas", {})).error.message).toMatch(reason);
    expect((await api.canvas("board").delete()).error.message).toMatch(reason);
    const canvas = connectCanvas({ url: server.url, canvasId: "board", token });
    onTestFinished(() => canvas.close());
    await expect.poll(() => canvas.status.get().state).toBe("read-only");
    expect(() => canvas.renameNode("hero", "New")).toThrow(reason);
  });
});

describe("a share link", () => {
  test("grants access only to its own token and delegations", async () => {
    const { server, owner, signProviderClaims } = await createProviderCanvas();
    const { user, token } = (await owner.post("/links", { role: "editor" })).data;
    const delegation = await createBoardClient(server, token).post("/delegations", { agent: "a" });
    const tokens = await Promise.all([
      token,
      delegation.data.token,
      signTestToken(user),
      signTestToken(user, { canvas: "board", agent: "assistant" }),
      signHostClaims(decodeJwt(token)),
      signHostClaims(decodeJwt(delegation.data.token)),
      signProviderClaims(decodeJwt(token)),
    ]);
    expect(await Promise.all(tokens.map((token) => fetchStatus(server, token)))).toEqual([
      200, 200, 401, 401, 401, 401, 401,
    ]);
  });

  test("of version 0.1.0 is authenticated only with the claims that it was issued with", async () => {
    const { server } = await createTestCanvas();
    const user = `link:${"a".repeat(24)}`;
    const ttl = 90 * 86_400_000;
    const tokens = await Promise.all([
      signTestToken(user, { canvas: "board", ttl }),
      signTestToken(user, { canvas: "board" }),
      signTestToken(user, { canvas: "board", ttl, agent: "assistant" }),
      signTestToken(user, { ttl }),
    ]);
    // 404 means authenticated, but not a member of this canvas.
    expect(await Promise.all(tokens.map((token) => fetchStatus(server, token)))).toEqual([
      404, 401, 401, 401,
    ]);
  });

  test("can change its role, but its prefix is invalid for a new member or an owner", async () => {
    const { server, owner } = await createTestCanvas();
    const { user } = (await owner.post("/links", { role: "editor" })).data;
    const service = createHttpClient(server, await signTestToken("host", { scope: "service" }));
    const responses = [
      await owner.put(`/members/${user}`, { role: "viewer" }),
      await owner.put(`/members/${user}`, { role: "owner" }),
      await owner.put("/members/link:other", { role: "viewer" }),
      await service.post("/api/canvas", { owner: user }),
    ];
    expect(responses.map(({ status }) => status)).toEqual([200, 400, 400, 400]);
  });
});

describe("a former owner", () => {
  const createLinkToken = async (owner, role) => (await owner.post("/links", { role })).data.token;

  test.each(["editor", "owner"])(
    "who is replaced and returns as %s has lost their delegations and links",
    async (role) => {
      const { server, owner, editor, createCanvasClient } = await createTestCanvas();
      const delegation = (await owner.post("/delegations", { agent: "assistant" })).data;
      const linkToken = await createLinkToken(owner, "editor");
      const service = await createCanvasClient("host", { scope: "service" });
      await service.put("/members/editor", { role: "owner" });
      expect(await fetchStatus(server, linkToken)).toBe(404);
      expect((await editor.put("/members/owner", { role })).status).toBe(200);
      expect(await fetchStatus(server, delegation.token)).toBe(401);
    },
  );

  test("who was replaced under version 0.1.0 loses their delegations and links too", async () => {
    const { server, owner, editor } = await createTestCanvas();
    const delegation = (await owner.post("/delegations", { agent: "assistant" })).data;
    const user = `link:${"a".repeat(24)}`;
    const linkToken = await signTestToken(user, { canvas: "board", ttl: 90 * 86_400_000 });
    await server.restart();
    for (const legacyEvent of [
      { kind: "member", person: "owner", detail: { user, role: "editor" } },
      { kind: "transferred", person: "host", detail: { owner: "editor" } },
    ]) {
      const stored = await server.store.getCanvas("board");
      const event = chainEvent(stored.head, legacyEvent, Date.now());
      const record = applyEventToRecord(stored, event);
      const batch = { events: [event], operations: [], record, stateChanged: true };
      await server.store.commit(stored, async () => batch);
    }
    await editor.put("/members/owner", { role: "editor" });
    expect(await fetchStatus(server, delegation.token)).toBe(401);
    expect(await fetchStatus(server, linkToken)).toBe(200);
    await editor.delete("/members/owner");
    expect(await fetchStatus(server, linkToken)).toBe(404);
  });

  test("keeps no link that grants more than their role", async () => {
    const { server, owner, editor } = await createTestCanvas();
    const tokens = [await createLinkToken(owner, "editor"), await createLinkToken(owner, "viewer")];
    await owner.put("/members/editor", { role: "owner" });
    tokens.push(await createLinkToken(editor, "editor"));
    await server.restart();
    const fetchStatuses = () => Promise.all(tokens.map((token) => fetchStatus(server, token)));
    expect(await fetchStatuses()).toEqual([200, 200, 200]);
    await editor.put("/members/owner", { role: "viewer" });
    expect(await fetchStatuses()).toEqual([404, 200, 200]);
    await editor.delete("/members/owner");
    expect(await fetchStatuses()).toEqual([404, 404, 200]);
  });
});

describe("/mcp", () => {
  /** Uses `node:http`, because `fetch` cannot set the `Host` header. */
  async function fetchMcpStatus({ server, owner }, headers, path = "/mcp") {
    const outgoing = request(server.url + path, {
      method: "POST",
      agent: false,
      headers: {
        authorization: `Bearer ${owner.token}`,
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        ...headers,
      },
    }).end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }));
    const [response] = await once(outgoing, "response");
    return response.resume().statusCode;
  }
  const reboundHeaders = { origin: "http://other.example:4100", host: "other.example:4100" };

  test("by default accepts no origin or a loopback origin, and rejects others", async () => {
    const canvas = await createTestCanvas({ mounts: agentRoutes() });
    expect([
      await fetchMcpStatus(canvas, {}),
      await fetchMcpStatus(canvas, { origin: "http://localhost:6274" }),
      await fetchMcpStatus(canvas, { origin: "http://localhost.example" }),
      await fetchMcpStatus(canvas, { origin: "null" }),
      await fetchMcpStatus(canvas, reboundHeaders),
      await fetchMcpStatus(canvas, reboundHeaders, "/%6dcp"),
    ]).toEqual([200, 200, 403, 403, 403, 403]);
  });

  test("accepts an allowed origin, but not one that only matches `Host`", async () => {
    const origin = "https://app.example";
    const canvas = await createTestCanvas({ mounts: agentRoutes(), allowedOrigins: [origin] });
    expect([
      await fetchMcpStatus(canvas, { origin }),
      await fetchMcpStatus(canvas, reboundHeaders),
    ]).toEqual([200, 403]);
  });
});
