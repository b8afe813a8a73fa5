import {
  type CanvasRecord,
  findRevision,
  formatCanvasKey,
  type LogStore,
  scanCanvases,
} from "@gesso/server";

export async function requireCanvasRecord(
  store: LogStore,
  id: string,
  tenant: string | undefined,
): Promise<CanvasRecord> {
  const record = await store.getCanvas(formatCanvasKey(tenant, id));
  if (record) return record;
  throw new Error(
    `Canvas "${id}" was not found${tenant ? ` in tenant "${tenant}"` : ". If it belongs to a tenant, pass --tenant"}.`,
  );
}

/** Scans all canvases. A revision's hash includes the canvas id, so at most one can match. */
export async function findCanvasByRevision(
  store: LogStore,
  revision: string,
): Promise<CanvasRecord> {
  for await (const record of scanCanvases(store))
    if (await findRevision(store, record, revision)) return record;
  throw new Error(
    `No canvas has the revision ${revision}. Run \`gesso log CANVAS\` to list revisions.`,
  );
}
