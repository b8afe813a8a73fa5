import "../support/dom.ts";
import {
  useCanvas,
  useDraggedNode,
  useNodeIds,
  useNodeIdsIn,
  useStatus,
  useTextInput,
} from "@gesso/client-adapter/react";
import { createElement as h, memo, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { expect, onTestFinished, test } from "vitest";
import { typeText, window } from "../support/dom.ts";
import { signTestToken } from "../support/http.ts";
import { buildImageGrid } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { openTab, waitForConvergence } from "../support/tabs.ts";

function mountElement(element) {
  const container = document.createElement("div");
  const root = createRoot(container);
  root.render(element);
  onTestFinished(() => root.unmount());
  return { container, root };
}

test("useTextInput binds a path, and keeps the caret when it gets an equal array", async () => {
  const { server, owner } = await createTestCanvas();
  const canvas = await openTab(server, owner);
  const Field = ({ name }) => h("textarea", { name, ref: useTextInput(canvas, "hero", ["title"]) });
  const { container, root } = mountElement(h(Field, { name: "first" }));
  await expect.poll(() => container.firstChild?.value).toBe("hero");
  container.firstChild.setSelectionRange(0, 0);
  root.render(h(Field, { name: "second" }));
  await expect.poll(() => container.firstChild.name).toBe("second");
  typeText(container.firstChild, "The ");
  expect(canvas.node("hero").data.title).toBe("The hero");
});

test("moving or dragging a node re-renders only that node", async () => {
  const { server, owner, editor } = await createTestCanvas({
    canvasData: { nodes: buildImageGrid(50) },
  });
  const [canvas, remoteTab] = [await openTab(server, owner), await openTab(server, editor)];
  const renders = [];
  const Node = memo(({ id }) => {
    renders.push(id);
    return h("p", { id }, useDraggedNode(canvas, id)?.position.x);
  });
  const Board = () => {
    renders.push("board");
    const visibleIds = useNodeIdsIn(canvas, { x: 0, y: 0, width: 600, height: 600 });
    return h(
      "div",
      { title: visibleIds.join() },
      useNodeIds(canvas).map((id) => h(Node, { id, key: id })),
    );
  };
  const { container } = mountElement(h(Board));
  const createXGetter = (id) => () => container.querySelector(`#${id}`)?.textContent;
  await expect.poll(() => container.firstChild?.title).toBe("n0,n1");

  renders.length = 0;
  remoteTab.moveNode("n7", { x: 7777, y: 0 });
  await expect.poll(createXGetter("n7")).toBe("7777");
  remoteTab.startDrag().update([{ id: "n8", position: { x: 8888, y: 0 } }]);
  await expect.poll(createXGetter("n8")).toBe("8888");
  expect(renders).toEqual(["n7", "n8"]);
  remoteTab.deleteNodes("n0");
  await expect
    .poll(() => [container.firstChild.title, createXGetter("n0")()])
    .toEqual(["n1", undefined]);
});

test("useCanvas holds one connection while mounted, and accepts a new token", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const observerTab = await openTab(server, editor);
  const Status = ({ canvas }) => useStatus(canvas).state;
  const App = ({ token }) => {
    const canvas = useCanvas({ url: server.url, canvasId: "board", token });
    return canvas && h(Status, { canvas });
  };
  const renderApp = (token) => h(StrictMode, null, h(App, { token }));
  const { container, root } = mountElement(renderApp(`${owner.token}x`));
  await expect.poll(() => container.textContent).toBe("refused");
  root.render(renderApp(owner.token));
  await expect
    .poll(() => [container.textContent, observerTab.peers.get().length])
    .toEqual(["saved", 1]);
  root.render(null);
  await expect.poll(observerTab.peers.get).toEqual([]);
});

test("useCanvas creates a new connection when the token's scope or tenant changes", async () => {
  const { server, owner } = await createTestCanvas();
  const Status = ({ canvas }) => useStatus(canvas).state;
  const App = ({ token }) => {
    const canvas = useCanvas({ url: server.url, canvasId: "board", token });
    return canvas && h(Status, { canvas });
  };
  const { container, root } = mountElement(null);
  for (const [token, state] of [
    [await signTestToken("owner", { scope: "read" }), "read-only"],
    [owner.token, "saved"],
    [await signTestToken("owner", { tenant: "elsewhere" }), "refused"],
  ]) {
    root.render(h(App, { token }));
    await expect.poll(() => container.textContent).toBe(state);
  }
});

test("a text field preserves its caret, IME composition and undo history across remote edits", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const [canvas, remoteTab] = [await openTab(server, owner), await openTab(server, editor)];
  const { container } = mountElement(
    h(() => h("textarea", { ref: useTextInput(canvas, "caption") })),
  );
  await expect.poll(() => container.firstChild?.value).toBe("Summer sale");
  const field = container.firstChild;
  const typeRemotely = async (transform) => {
    await waitForConvergence(owner, canvas, remoteTab);
    remoteTab.text("caption").set(transform(remoteTab.text("caption").get()));
    await waitForConvergence(owner, canvas, remoteTab);
  };

  field.setSelectionRange(6, 6);
  typeText(field, "y");
  expect(field.selectionStart).toBe(7);
  await typeRemotely((text) => `Big ${text}`);
  await typeRemotely((text) => `${text}!`);
  await typeRemotely((text) => `A ${text}`);
  expect([field.value, field.selectionStart]).toEqual(["A Big Summery sale!", 13]);

  field.dispatchEvent(new window.Event("compositionstart"));
  typeText(field, "夏天");
  await typeRemotely((text) => text.slice(2));
  expect(field.value).toBe("A Big Summery夏天 sale!");
  field.dispatchEvent(new window.Event("compositionend"));
  expect([field.value, field.selectionStart]).toEqual(["Big Summery夏天 sale!", 13]);

  while (canvas.history.get().canUndo) {
    field.dispatchEvent(new window.KeyboardEvent("keydown", { key: "z", ctrlKey: true }));
  }
  expect(field.value).toBe("Big Summer sale!");
});
