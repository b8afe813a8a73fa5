import "../support/dom.ts";
import "fake-indexeddb/auto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createClient, listLocalCopies } from "@gesso/client-adapter";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { createAppDirectory, readExamples, rewriteExample } from "../support/doc-examples.ts";
import { SECRET } from "../support/http.ts";
import { createPng } from "../support/media.ts";
import { buildMediaItem } from "../support/samples.ts";
import { startTestServer } from "../support/server.ts";

/** Writes each example of the guide to an app directory, under the file name in its first line. */
function createAppFromGuide(server) {
  const directory = createAppDirectory();
  const unusedFiles = new Set();
  for (const { language, text } of readExamples("docs/embedding.md")) {
    if (!language.startsWith("ts")) continue;
    const name = /^\/\/ ([\w.-]+)/.exec(text)[1];
    writeFileSync(join(directory, name), rewriteExample(text, server));
    unusedFiles.add(name);
  }
  const login = `export const currentUser = (request) =>
    request.headers.get("cookie") === "session=1" ? { id: "owner", name: "Owner" } : undefined;`;
  writeFileSync(join(directory, "your-login.ts"), login);
  const loadExample = (name) => {
    unusedFiles.delete(name);
    return import(join(directory, name));
  };
  return { loadExample, unusedFiles };
}

test("a host with its own login follows the guide, from autosave to a bound store and an agent", async () => {
  const server = await startTestServer();
  const { loadExample, unusedFiles } = createAppFromGuide(server);
  const { GET } = await loadExample("token-route.ts");
  const [realFetch, headers] = [fetch, { cookie: "" }];
  vi.stubEnv("GESSO_SECRET", SECRET);
  vi.stubGlobal("fetch", (url, init) =>
    url === "/api/canvas-token"
      ? GET(new Request("http://host.invalid", { headers }))
      : realFetch(url, init),
  );
  onTestFinished(() => void vi.unstubAllGlobals().unstubAllEnvs());

  const { token } = await loadExample("session.ts");
  await expect(token()).rejects.toThrow("Log in again.");
  headers.cookie = "session=1";
  const hero = { id: "hero", type: "photo", position: { x: 0, y: 0 }, data: { src: "/hero.png" } };
  await (await loadExample("import-project.ts")).importProject("launch", {
    nodes: [hero],
    edges: [],
  });
  const api = createClient({ url: server.url, token }).canvas("launch");
  const readNodes = async () => (await api.read()).canvasData.nodes;
  const { store, save } = await (await loadExample("autosave.ts")).loadProject(api);
  expect(store.getState().nodes).toMatchObject([{ type: "image", data: { url: "/hero.png" } }]);

  await loadExample("first-edits.ts");
  const edited = structuredClone(store.getState());
  edited.nodes[0].data.title = "Hero";
  store.setState(edited);
  await save();
  expect(store.getState().nodes).toEqual(await readNodes());
  expect(await readNodes()).toMatchObject([
    { position: { x: 40 }, data: { title: "Hero" } },
    { type: "text" },
  ]);

  const page = document.createElement("div");
  const root = createRoot(page);
  root.render(createElement((await loadExample("board.tsx")).Board, { canvasId: "launch" }));
  await expect.poll(() => page.textContent).toBe("savedSummer sale");
  root.unmount();

  const { useBoard, openProject, signOut } = await loadExample("open-project.ts");
  const canvas = openProject("launch", "owner");
  onTestFinished(canvas.close);
  await canvas.ready;
  useBoard.setState(({ nodes: [first, ...rest] }) => ({
    nodes: [{ ...first, data: { ...first.data, src: "/new.png" } }, ...rest],
    selectedNodeIds: ["hero"],
  }));
  await canvas.saved();
  await expect.poll(() => api.presence()).toMatchObject({ tabs: 1, selectedNodeIds: ["hero"] });

  const { token: agentToken } = await canvas.api.delegate({ agent: "assistant" });
  const { createdNodeIds } = await (await loadExample("revise.ts")).revise(
    "launch",
    agentToken,
    async (url) => `${url}?v=2`,
  );
  await expect.poll(() => useBoard.getState().selectedNodeIds).toEqual(createdNodeIds);
  expect(useBoard.getState().nodes.at(-1)).toMatchObject({
    type: "photo",
    data: { src: "/new.png?v=2" },
  });
  expect(
    await (await loadExample("add-caption.ts")).addCaption("launch", agentToken, "Better"),
  ).toMatchObject({ delivered: true });

  const receive = (await loadExample("chat-parts.ts")).createChatPartHandler(canvas);
  receive({ type: "data-canvasOperation", data: { handledCanvasMediaItemIds: ["handled"] } });
  receive({
    type: "data-canvasMedia",
    data: { mediaItems: [buildMediaItem("handled"), buildMediaItem("streamed")] },
  });

  const { addImage, getImageSource } = await loadExample("images.ts");
  const uploaded = canvas.node(await addImage(canvas, new Blob([await createPng("#f00")])));
  const output = await fetch(await getImageSource(canvas, uploaded));
  expect([output.status, output.headers.get("content-type")]).toEqual([200, "image/webp"]);
  expect(await getImageSource(canvas, canvas.node("hero"))).toBe("/new.png");

  await signOut(canvas, "owner");
  expect([(await readNodes()).length, await listLocalCopies(), [...unusedFiles]]).toEqual([
    6,
    [],
    [],
  ]);
});
