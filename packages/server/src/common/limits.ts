import { z } from "zod";

const MiB = 1024 * 1024;

/** Default resource limits. `docs/deployment.md` lists the error that each one causes. */
export const defaultLimits = {
  /** Maximum size of a request body. */
  bodyBytes: 4 * MiB,
  /** Maximum size of a request body that contains a whole canvas. */
  canvasBytes: 128 * MiB,
  /** Maximum estimated memory of a canvas, and of all large input that a server is processing. */
  canvasMemoryBytes: 192 * MiB,
  /** Maximum size of an uploaded file. */
  uploadBytes: 512 * MiB,
  /** Maximum size of an uploaded image, which is buffered in memory to create its thumbnail. */
  imageBytes: 64 * MiB,
  /** Maximum width times height of an uploaded image. */
  imagePixels: 120_000_000,
  /** Maximum size of a live Yjs update, and of the values that one request's plans write. */
  updateBytes: 16 * MiB,
  /** Maximum size of a sync step 2, which contains all of a client's offline edits. */
  syncBytes: 64 * MiB,
  /** Maximum size of one client's presence state. */
  presenceBytes: 64 * 1024,
  /** Maximum unsent data buffered for one socket. */
  backlogBytes: 8 * MiB,
  /** Maximum node count of a canvas. */
  nodes: 500_000,
  /** Per person (including their agents) and server. A WebSocket upgrade counts as a request. */
  requestsPerSecond: 10_000,
  /** Maximum inbound frame rate of one socket. */
  framesPerSecond: 50_000,
  /** Maximum open sockets per server. */
  sockets: 20_000,
  /** Maximum open sockets per person (including their agents) and server. */
  socketsPerPerson: 4000,
  /** Maximum pending approvals per canvas. */
  approvals: 100,
  /** Maximum asset count of a canvas. */
  assets: 50_000,
  /** Maximum total size of a canvas's assets and their default thumbnails. */
  assetBytes: 10 * 1024 * MiB,
  /** Maximum unexpired delegations per person and canvas. */
  delegations: 100,
};

export type Limits = typeof defaultLimits;

/** Validates overrides of `defaultLimits`, and fills in the default of each omitted limit. */
export const limitsSchema = z.strictObject(
  Object.fromEntries(
    Object.entries(defaultLimits).map(([name, limit]) => [name, z.int().positive().default(limit)]),
  ) as Record<keyof Limits, z.ZodDefault<z.ZodInt>>,
);
