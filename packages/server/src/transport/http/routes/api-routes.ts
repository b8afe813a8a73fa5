import { API_CONTRACTS, type RouteContract } from "@gesso/protocol";
import { z } from "zod";
import { approvalHandlers } from "./approvals.ts";
import { assetHandlers } from "./assets.ts";
import { canvasHandlers } from "./canvases.ts";
import type { HttpRoute, RouteHandlers } from "./handler.ts";
import { historyHandlers } from "./history.ts";
import { importExportHandlers } from "./import-export.ts";
import { nodeHandlers } from "./nodes.ts";
import { planHandlers } from "./plans.ts";
import { presenceHandlers } from "./presence.ts";
import { sharingHandlers } from "./sharing.ts";

const handlers: RouteHandlers = {
  ...canvasHandlers,
  ...assetHandlers,
  ...importExportHandlers,
  ...sharingHandlers,
  ...planHandlers,
  ...approvalHandlers,
  ...historyHandlers,
  ...presenceHandlers,
  ...nodeHandlers,
};

/** A write rejects unknown parameters: ignoring a misspelled `dryRun` would apply the change. */
function createQuerySchema({ method, isReadOnly, query }: RouteContract): RouteContract["query"] {
  return method === "get" || isReadOnly ? query : (query ?? z.object()).strict();
}

export const API_ROUTES: HttpRoute[] = API_CONTRACTS.map((contract) => ({
  ...contract,
  query: createQuerySchema(contract),
  handle: handlers[contract.operationId],
}));
