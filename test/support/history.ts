import { expect } from "vitest";
import { buildImageNode, buildMediaItem, buildPlan } from "./samples.ts";
import { seedCanvas } from "./server.ts";
import { connectStockClient } from "./sockets.ts";

/** Seeds `board` with most event kinds and an asset, and creates and deletes a second canvas. */
export async function seedHistory(server) {
  const canvas = await seedCanvas(server);
  const { owner, editor, agent } = canvas;
  const insertPlan = buildPlan("append_revision", {
    sourceNodeIds: ["hero"],
    mediaItems: [buildMediaItem("first")],
  });
  const insertResult = (await agent.propose(insertPlan)).data;
  const [rejectedPlan, approvedPlan] = ["hero", "frame"].map((id) =>
    buildPlan("delete_node", { sourceNodeIds: [id] }),
  );
  for (const [deletePlan, decision] of [
    [rejectedPlan, "reject"],
    [approvedPlan, "approve"],
  ]) {
    await agent.propose(deletePlan);
    await owner.decide((await owner.approvals())[0], decision);
  }
  const client = await connectStockClient(server, editor.token);
  client.nodes.set("drawn", buildImageNode("drawn", 0, 3000, { title: "夏 😀" }));
  await expect.poll(() => owner.node("drawn")).toBeDefined();
  client.provider.destroy();
  await owner.patch("", { title: "Summer" });
  for (const title of ["Second", "Third"])
    await agent.propose(buildPlan("rename_node", { sourceNodeIds: ["hero"], title }));
  const assetUrl = (await owner.post("/assets", "the bytes of a file")).data.url;
  const sendRequest = (path, init) =>
    fetch(server.url + path, { headers: { authorization: `Bearer ${owner.token}` }, ...init });
  await sendRequest("/api/canvas", { method: "POST", body: '{"id": "gone"}' });
  await sendRequest("/api/canvas/gone?permanent=true", { method: "DELETE" });
  return { ...canvas, insertPlan, insertResult, rejectedPlan, assetUrl, offlineClient: client };
}
