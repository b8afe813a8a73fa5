import { expect } from "vitest";
import * as Y from "yjs";
import { buildImageNode, buildTextNode } from "./samples.ts";
import { openRawSocket } from "./sockets.ts";
import { openTab } from "./tabs.ts";

/** Every value that `seedSecrets` deletes or overwrites starts with `SECRET-`. */
export const findSecrets = (...buffers) => [
  ...new Set(
    buffers.flatMap(
      (buffer) =>
        Buffer.from(buffer)
          .toString("latin1")
          .match(/SECRET-[a-z-]+/g) ?? [],
    ),
  ),
];

export const buildSecretCanvas = () => ({
  nodes: [
    buildImageNode("kept", 0, 0, {
      title: "SECRET-first-title",
      note: "SECRET-first-note",
      tags: ["public", "SECRET-first-tag", "last"],
      params: { seed: "SECRET-param", steps: 4 },
      variants: [{ id: "one", prompt: "SECRET-list-item" }, { id: "two" }],
    }),
    buildTextNode("retyped", "SECRET-first-text", 1000),
    buildTextNode("deleted", "SECRET-deleted-text", 2000),
  ],
  edges: [
    { id: "detached", source: "kept", target: "deleted", label: "SECRET-detached-edge" },
    { id: "removed", source: "kept", target: "retyped", label: "SECRET-removed-edge" },
  ],
});

/** Saves the result of `mutate`, which receives the canvas data and its nodes by id. */
export async function saveCanvas(user, mutate) {
  const { canvasData, canvasRevision } = await user.read();
  mutate(canvasData, Object.fromEntries(canvasData.nodes.map((node) => [node.id, node])));
  const response = await user.put("", { canvasData, baseCanvasRevision: canvasRevision });
  expect(response).toMatchObject({ status: 200 });
}

/** Adds more secrets to `buildSecretCanvas`, and removes all. Returns the tab that deleted a node. */
export async function seedSecrets({ server, owner }) {
  await saveCanvas(owner, ({ edges }, { kept, deleted }) => {
    kept.data.title = "SECRET-second-title";
    kept.data.tags.push("SECRET-added-tag");
    deleted.data.title = "SECRET-deleted-title";
    for (const edge of edges) edge.data = { caption: `SECRET-caption-${edge.id}` };
  });
  await saveCanvas(owner, (canvasData, { kept, retyped }) => {
    Object.assign(kept.data, { title: "Title", note: "Note", tags: ["public", "last"] });
    delete kept.data.params.seed;
    kept.data.variants.shift();
    retyped.data.text = "Present";
    canvasData.edges = canvasData.edges.filter(({ id }) => id !== "removed");
  });
  const tab = await openTab(server, owner);
  tab.text("deleted").set("SECRET-deleted-text 😀 SECRET-typed");
  await tab.saved();
  tab.deleteNodes("deleted");
  await tab.saved();
  return tab;
}

/** Opens a socket for `user`, and waits for the whole document. It records all later frames too. */
export async function recordSync(server, user) {
  const socket = await openRawSocket(server, user.token);
  socket.send(0, Y.encodeStateVector(new Y.Doc()));
  await expect.poll(() => socket.sync.some(({ step }) => step === 1)).toBe(true);
  return socket;
}
