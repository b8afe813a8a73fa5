import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import type { Room } from "../rooms/room.ts";
import type { RoomHooks } from "../rooms/room-manager.ts";
import type { LogStore } from "../storage/log-store.ts";
import type { Bus } from "./bus.ts";
import { RoomSubscription } from "./room-subscription.ts";

type SharedLogStore = LogStore & Required<Pick<LogStore, "getHeads">>;

/** Whether several servers can use `store` at the same time. */
export function isSharedStore(store: LogStore): store is SharedLogStore {
  return store.getHeads !== undefined;
}

/** Bounds how long a room stays stale after a lost change notification. */
const POLL_INTERVAL_MS = 1000;

/**
 * Keeps this server's rooms in sync with other servers' commits. There is no membership protocol:
 * the log is the source of truth, and the bus only reduces the delay before it is read.
 */
export class Cluster implements RoomHooks {
  readonly #serverId = randomUUID();
  readonly #subscriptions = new Map<string, RoomSubscription>();
  readonly #pollTimer = setInterval(() => void this.#pollHeads(), POLL_INTERVAL_MS).unref();
  #isPolling = false;
  readonly #store: SharedLogStore;
  readonly #bus: Bus | undefined;
  readonly #logger: Logger;

  constructor(store: SharedLogStore, bus: Bus | undefined, logger: Logger) {
    this.#store = store;
    this.#bus = bus;
    this.#logger = logger;
  }

  /** Subscribes `room` to other servers' changes, and announces its commits, until it closes. */
  async afterLoad(room: Room): Promise<void> {
    const { key } = room.record;
    const subscription = new RoomSubscription(room, {
      serverId: this.#serverId,
      log: this.#store,
      bus: this.#bus,
      logger: this.#logger,
    });
    this.#subscriptions.set(key, subscription);
    room.on("append", ({ head }) => this.#publishChange(key, head.seq));
    room.once("close", () => {
      subscription.close();
      this.#subscriptions.delete(key);
    });
    await subscription.open();
    // Commits made while the room was loading were announced before it subscribed.
    await this.#refreshRoom(key);
  }

  /** Another server may have changed the members, or content that an initial sync must include. */
  beforeAccess(room: Room): Promise<void> {
    return this.#refreshRoom(room.record.key);
  }

  afterDelete(key: string): void {
    this.#publishChange(key);
  }

  /** Resolves once the room has applied every event committed before this call, or has closed. */
  async #refreshRoom(key: string): Promise<void> {
    await this.#subscriptions.get(key)?.catchUpToHead(this.#store.getHeads([key]));
  }

  /** Notifies other servers of a new head `seq`, or of a deletion if `seq` is undefined. */
  #publishChange(key: string, seq?: number): void {
    void this.#bus?.publish(key, JSON.stringify({ type: "changed", from: this.#serverId, seq }));
  }

  close(): void {
    clearInterval(this.#pollTimer);
  }

  async #pollHeads(): Promise<void> {
    const subscriptions = [...this.#subscriptions];
    for (const [, subscription] of subscriptions) subscription.onTick();
    if (this.#isPolling || !subscriptions.length) return;
    this.#isPolling = true;
    const heads = this.#store.getHeads(subscriptions.map(([key]) => key));
    for (const [, subscription] of subscriptions) subscription.catchUpToHead(heads).catch(() => {});
    await heads.catch((error) => this.#logger.warn({ err: error }, "polling log heads failed"));
    this.#isPolling = false;
  }
}
