import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { describe, expect, onTestFinished, test } from "vitest";
import { createHttpClient, SECRET } from "../support/http.ts";
import { buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

const createInsertPlan = () => buildPlan("insert_beside", { mediaItems: [buildMediaItem("m")] });

describe("a delegation", () => {
  async function createDelegation({ server }, delegator, body = {}) {
    const { data } = await delegator.post("/delegations", { agent: "helper", ...body });
    return {
      ...data,
      api: createHttpClient(server, data.token),
      board: createHttpClient(server, data.token).canvas("board"),
    };
  }

  test("is restricted to its person, its canvas and its listed operations", async () => {
    const canvas = await createTestCanvas();
    await (await canvas.server.createClient("editor")).post("/api/canvas", { id: "private" });
    const { board, api } = await createDelegation(canvas, canvas.editor, {
      operations: ["insert_beside"],
    });
    const { operationId } = (await board.propose(createInsertPlan())).data;
    expect((await board.operation(operationId)).actor).toEqual({
      person: "editor",
      agent: "helper",
    });
    const renamePlan = buildPlan("rename_node", { anchorNodeId: "hero", title: "New" });
    expect(await board.propose(renamePlan)).toMatchObject({
      status: 403,
      error: { code: "policy_denied" },
    });
    expect(await board.operation(renamePlan.operationId)).toMatchObject({
      state: "denied",
      decision: { outcome: "deny" },
    });
    expect((await board.post(`/operations/${operationId}/revert`)).status).toBe(403);
    expect((await api.canvas("private").get()).status).toBe(403);
    expect((await api.get("/api/canvas")).data.canvases).toMatchObject([{ id: "board" }]);
    expect((await board.post("/delegations", { agent: "another" })).status).toBe(403);
  });

  test("is not created if `operations` contains an unknown name", async () => {
    const { owner } = await createTestCanvas();
    const body = { agent: "assistant", operations: ["insert_beside", "unknown_operation"] };
    expect(await owner.post("/delegations", body)).toMatchObject({
      status: 400,
      error: { code: "invalid_input", details: { path: "operations[1]" } },
    });
    expect((await owner.get("/delegations")).data.delegations).toEqual([]);
  });

  test("does not exceed the delegator's scope or expiry", async () => {
    const canvas = await createTestCanvas();
    const delegator = await canvas.createCanvasClient("owner", { scope: "read", ttl: 60_000 });
    const { board, expiresAt } = await createDelegation(canvas, delegator, { ttlSeconds: 3600 });
    expect(Date.parse(expiresAt)).toBeLessThan(Date.now() + 62_000);
    expect([(await board.get()).status, (await board.propose(createInsertPlan())).status]).toEqual([
      200, 403,
    ]);
  });

  test("is permanently revoked when its person is removed", async () => {
    const canvas = await createTestCanvas();
    const { board } = await createDelegation(canvas, canvas.editor);
    await canvas.owner.delete("/members/editor");
    await canvas.owner.put("/members/editor", { role: "editor" });
    expect((await board.get()).status).toBe(401);
  });

  test("when revoked, invalidates its token, closes its WebSocket and cancels its pending approval", async () => {
    const canvas = await createTestCanvas();
    const { server, owner, editor } = canvas;
    const { id, token, board } = await createDelegation(canvas, owner);
    const client = await connectStockClient(server, token);
    const deletePlan = buildPlan("delete_node", { sourceNodeIds: ["hero"] });
    await board.propose(deletePlan);
    const [approval] = await owner.approvals();
    expect((await editor.delete(`/delegations/${id}`)).status).toBe(403);
    expect((await owner.delete(`/delegations/${id}`)).status).toBe(200);

    await expect.poll(() => client.closeCodes).toEqual([4401]);
    await server.restart();
    expect([(await board.get()).status, (await board.propose(createInsertPlan())).status]).toEqual([
      401, 401,
    ]);
    expect(await owner.decide(approval)).toMatchObject({
      status: 409,
      error: { message: expect.stringContaining("revoked") },
    });
    expect((await owner.operation(deletePlan.operationId)).state).toBe("cancelled");
    expect(await owner.nodes()).toHaveLength(3);
  });
});

describe("tokens", () => {
  const fetchStatusWithToken = async (server, token) =>
    (
      await createHttpClient(server, await token)
        .canvas("board")
        .get()
    ).status;

  test("a host-signed token is accepted, and an unsigned or malformed one is rejected", async () => {
    const { server } = await createTestCanvas();
    const signClaims = (claims) =>
      new SignJWT(claims)
        .setExpirationTime("1h")
        .setProtectedHeader({ alg: "HS256" })
        .sign(Buffer.from(SECRET));
    const tokens = [
      signClaims({ sub: "owner" }),
      signClaims({}),
      signClaims({ sub: "owner", scope: 1 }),
      signClaims({ sub: "owner", act: "assistant" }),
      new UnsecuredJWT({ sub: "owner" }).encode(),
    ];
    expect(await Promise.all(tokens.map((token) => fetchStatusWithToken(server, token)))).toEqual([
      200, 401, 401, 401, 401,
    ]);
  });

  test("an identity provider's tokens are verified with JWKS, and its outage is retryable", async () => {
    const [keyPair, unknownKeyPair] = [
      await generateKeyPair("ES256"),
      await generateKeyPair("ES256"),
    ];
    const keys = [{ ...(await exportJWK(keyPair.publicKey)), kid: "1" }];
    let isProviderDown = true;
    const provider = createServer((_, response) =>
      response.writeHead(isProviderDown ? 502 : 200).end(JSON.stringify({ keys })),
    );
    await once(provider.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => provider.close().closeAllConnections());
    const jwks = {
      url: `http://127.0.0.1:${provider.address().port}/keys`,
      audience: "gesso",
      issuer: "host",
    };
    const { server } = await createTestCanvas({ jwks });
    const signClaims = (claims, { privateKey } = keyPair) =>
      new SignJWT({ sub: "owner", aud: "gesso", iss: "host", scope: "openid", ...claims })
        .setProtectedHeader({ alg: "ES256", kid: "1" })
        .setExpirationTime("1h")
        .sign(privateKey);

    expect(await fetchStatusWithToken(server, signClaims({}))).toBe(503);
    isProviderDown = false;
    const tokens = [
      signClaims({}),
      signClaims({ aud: "other" }),
      signClaims({ iss: "other" }),
      signClaims({}, unknownKeyPair),
    ];
    expect(await Promise.all(tokens.map((token) => fetchStatusWithToken(server, token)))).toEqual([
      200, 401, 401, 401,
    ]);
  });
});
