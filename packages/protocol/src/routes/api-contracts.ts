import { ASSET_CONTRACTS } from "./assets.ts";
import { CANVAS_CONTRACTS } from "./canvases.ts";
import { HISTORY_CONTRACTS } from "./history.ts";
import { IMPORT_EXPORT_CONTRACTS } from "./import-export.ts";
import { NODE_CONTRACTS } from "./nodes.ts";
import { APPROVAL_CONTRACTS, PLAN_CONTRACTS } from "./plans.ts";
import { PRESENCE_CONTRACTS } from "./presence.ts";
import { SHARING_CONTRACTS } from "./sharing.ts";

/** The routes under `/api` that every server has. The server fails to compile if it lacks one. */
export const API_CONTRACTS = [
  ...CANVAS_CONTRACTS,
  ...ASSET_CONTRACTS,
  ...IMPORT_EXPORT_CONTRACTS,
  ...SHARING_CONTRACTS,
  ...PLAN_CONTRACTS,
  ...APPROVAL_CONTRACTS,
  ...HISTORY_CONTRACTS,
  ...PRESENCE_CONTRACTS,
  ...NODE_CONTRACTS,
];

export type ApiContract = (typeof API_CONTRACTS)[number];
