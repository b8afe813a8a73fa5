import type { Policy } from "@gesso/ops";
import type { Logger } from "pino";
import type { Limits } from "../common/limits.ts";
import type { RoomManager } from "../rooms/room-manager.ts";
import type { AssetStore } from "../storage/blobs/asset-store.ts";
import type { LogStore } from "../storage/log-store.ts";

/** The first parameter of each service function that a route calls. */
export interface ServiceDependencies {
  rooms: RoomManager;
  store: LogStore;
  assets: AssetStore;
  policy: Policy;
  limits: Limits;
  logger: Logger;
  /** Signs tokens, asset tickets and approval nonces. */
  secret: string;
  /**
   * Identifies this run of the server in change feed cursors. `unsavedPosition` is the highest
   * position that it returned while the store was unwritable.
   */
  feedGeneration: { id: string; unsavedPosition: number };
}
