// A baseline without a CRDT: each plan reads, modifies and rewrites the canvas's JSON. It has
// Gesso's HTTP stack, authentication and durability, but no validation or placement search.
import { randomUUID } from "node:crypto";
import { serve } from "@hono/node-server";
import Database from "better-sqlite3";
import { Hono } from "hono";
import { jwtVerify } from "jose";

const [directory, port] = process.argv.slice(2);
const secret = new TextEncoder().encode(process.env.GESSO_SECRET);
const db = new Database(`${directory}/canvases.db`);
db.pragma("journal_mode = WAL");
db.pragma("synchronous = FULL");
db.exec("CREATE TABLE IF NOT EXISTS canvases (id TEXT PRIMARY KEY, data TEXT)");
const selectCanvas = db.prepare("SELECT data FROM canvases WHERE id = ?").pluck();
const upsertCanvas = db.prepare("INSERT OR REPLACE INTO canvases VALUES (?, ?)");

const app = new Hono();
app.use(async (context, next) => {
  await jwtVerify(context.req.header("authorization").slice("Bearer ".length), secret);
  await next();
});
app.post("/api/canvas", async (context) => {
  const { id, canvasData } = await context.req.json();
  upsertCanvas.run(id, JSON.stringify(canvasData));
  return context.json({ success: true, data: { id } }, 201);
});
app.post("/api/canvas/:id/agent-operations", async (context) => {
  const { operationPlan: plan } = await context.req.json();
  const canvas = JSON.parse(selectCanvas.get(context.req.param("id")));
  const {
    id: source,
    position,
    size,
  } = canvas.nodes.find((node) => node.id === plan.sourceNodeIds[0]);
  const id = randomUUID();
  const adjacentPosition = { x: position.x + size.width + 40, y: position.y };
  canvas.nodes.push({
    id,
    type: "image",
    position: adjacentPosition,
    size,
    data: plan.mediaItems[0],
  });
  canvas.edges.push({ id: randomUUID(), source, target: id, type: "reference" });
  upsertCanvas.run(context.req.param("id"), JSON.stringify(canvas));
  return context.json({ success: true, data: { createdNodeIds: [id] } });
});
serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(port) });
