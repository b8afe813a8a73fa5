import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Room } from "../rooms/room.ts";
import type { LogHeadWithEpoch, LogReader } from "../storage/log-store.ts";
import type { Bus, BusSubscriber } from "./bus.ts";
import { type PresenceMessage, PresenceRelay } from "./presence-relay.ts";

type BusMessage = { from: string } & (
  | { type: "changed"; seq?: number }
  | (PresenceMessage & { epoch: string })
);

interface SubscriptionOptions {
  serverId: string;
  log: LogReader;
  bus: Bus | undefined;
  logger: Logger;
}

/** How long a loading room waits for other servers' presence states. */
const PRESENCE_TIMEOUT_MS = 250;
const EVENT_PAGE_SIZE = 500;

/** Applies other servers' commits and presence states to one room. */
export class RoomSubscription implements BusSubscriber {
  readonly #presenceRelay: PresenceRelay | undefined;
  /** A queued catch-up that has not started, and so will include every commit made until now. */
  #pendingCatchUp: Promise<void> | undefined;
  /** The highest announced sequence number while events are being read, otherwise 0. */
  #announcedSeq = 0;
  readonly #room: Room;
  readonly #serverId: string;
  readonly #log: LogReader;
  readonly #bus: Bus | undefined;
  readonly #logger: Logger;

  constructor(room: Room, { serverId, log, bus, logger }: SubscriptionOptions) {
    this.#room = room;
    this.#serverId = serverId;
    this.#log = log;
    this.#bus = bus;
    this.#logger = logger;
    const { key, state } = room.record;
    this.#presenceRelay =
      bus &&
      new PresenceRelay(room.presence, (message) =>
        bus.publish(key, JSON.stringify({ ...message, from: serverId, epoch: state.epoch })),
      );
  }

  /** Subscribes and waits for remote presence, since the policy reads a person's selection. */
  async open(): Promise<void> {
    const subscribed = this.#bus?.subscribe(this.#room.record.key, this);
    const presenceReceived = subscribed?.then(() => this.#presenceRelay?.requestRemoteStates());
    await Promise.race([presenceReceived, sleep(PRESENCE_TIMEOUT_MS, undefined, { ref: false })]);
  }

  /** Catches the room up to the head from `headsQuery`, which must have just been started. */
  async catchUpToHead(headsQuery: Promise<Map<string, LogHeadWithEpoch>>): Promise<void> {
    const headBeforeQuery = this.#room.record.head;
    const storedHead = (await headsQuery).get(this.#room.record.key);
    const { head, state } = this.#room.record;
    // The room may have advanced while the query was in flight.
    const isAheadOfResponse =
      storedHead?.epoch === state.epoch &&
      storedHead.seq >= headBeforeQuery.seq &&
      storedHead.seq < head.seq;
    // Any commit catches up, or closes the room if its log was deleted or replaced.
    if (!isAheadOfResponse && storedHead?.hash !== head.hash) await this.#catchUp();
  }

  onMessage(text: string): void {
    try {
      const message: BusMessage = JSON.parse(text);
      if (message.from === this.#serverId) return;
      const { head, state } = this.#room.record;
      if (message.type === "changed") {
        if (message.seq === undefined) void this.#catchUp();
        else if (message.seq > head.seq) void this.#readAnnouncedEvents(message.seq);
      } else if (message.epoch === state.epoch)
        this.#presenceRelay?.receiveMessage(message.from, message);
    } catch (error) {
      this.#logger.warn({ err: error }, "invalid message from another server");
    }
  }

  onReconnect(): void {
    void this.#presenceRelay?.requestRemoteStates();
  }

  onTick(): void {
    this.#presenceRelay?.onTick();
  }

  close(): void {
    this.#presenceRelay?.close();
    this.#bus?.unsubscribe(this.#room.record.key);
  }

  /** Reads announced events without the write lock, so that read-only servers block no writer. */
  async #readAnnouncedEvents(announcedSeq: number): Promise<void> {
    const isReading = this.#announcedSeq > 0;
    this.#announcedSeq = Math.max(this.#announcedSeq, announcedSeq);
    if (isReading) return;
    const room = this.#room;
    while (!room.closeReason && room.record.head.seq < this.#announcedSeq) {
      const { key, head } = room.record;
      const targetSeq = this.#announcedSeq;
      const query = {
        after: head.seq,
        until: targetSeq,
        limit: EVENT_PAGE_SIZE,
        withUpdates: true,
      };
      const events = await this.#log.listEvents(key, query).catch(() => []);
      const { seq } = room.record.head;
      if (seq >= targetSeq || room.tryApplyRemoteEvents(events.filter((event) => event.seq > seq)))
        continue;
      await this.#catchUp();
      // `targetSeq` may be unreachable: it can belong to a deleted canvas with the same id.
      if (this.#announcedSeq === targetSeq) break;
    }
    this.#announcedSeq = 0;
  }

  #catchUp(): Promise<void> {
    // This runs under the write lock, so no commit can occur between the catch-up and this call.
    const clearPendingCatchUp = (): void => {
      this.#pendingCatchUp = undefined;
    };
    this.#pendingCatchUp ??= this.#room.runTask(clearPendingCatchUp).catch(clearPendingCatchUp);
    return this.#pendingCatchUp;
  }
}
