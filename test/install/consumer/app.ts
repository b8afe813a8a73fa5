// A consumer of the installed package. The install test type-checks and runs it.
import assert from "node:assert/strict";
import { openSession } from "gesso/agent";
import { readCanvas } from "gesso/canvas-doc";
import { connectAgent, connectCanvas, createClient } from "gesso/client";
import { type CanvasOperationPlan, GessoError } from "gesso/ops";
import { useNode } from "gesso/react";
import { signToken } from "gesso/server";
import { bindStore } from "gesso/zustand";
import * as Y from "yjs";

const [url = "", secret = ""] = process.argv.slice(2);
const token = await signToken({ secret, user: "owner" });
const client = createClient({ url, token });
const { id: canvasId } = await client.create({ canvasData: { nodes: [] } });
await assert.rejects(client.canvas("missing").read(), GessoError);

const canvas = connectCanvas({ url, canvasId, token });
await canvas.ready;
assert(canvas.doc instanceof Y.Doc);
assert.equal(readCanvas(canvas.doc), canvas.model);

const agent = await connectAgent({
  url,
  canvasId,
  token: await signToken({ secret, user: "owner", agent: "assistant" }),
});
await agent.apply({ operation: "create_text_node", text: "installed" });
const invalidPlan: CanvasOperationPlan = {
  operationId: "op",
  operation: "rename_node",
  // @ts-expect-error `operation` determines which fields a plan accepts.
  text: "title",
};
assert([invalidPlan, openSession, useNode, bindStore].every(Boolean));

console.log(agent.nodes()[0]?.data.text);
await Promise.all([agent.close(), canvas.close()]);
