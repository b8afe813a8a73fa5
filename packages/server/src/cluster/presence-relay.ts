import { setTimeout as sleep } from "node:timers/promises";
import { isSameActor } from "@gesso/canvas-doc";
import {
  OFFLINE_STATE,
  type PresenceRecord,
  type RemotePresenceOwner,
  type RoomPresence,
} from "../rooms/presence.ts";

type RelayedEntry = Pick<PresenceRecord, "clientId" | "clock" | "json" | "identity">;

export type PresenceMessage = {
  /** `some` has changed entries, `all` has all local ones, and `hello` also requests an `all`. */
  type: "some" | "all" | "hello";
  entries: RelayedEntry[];
};

/** The heartbeat interval and the remote server timeout, in ticks of about one second. */
const TICK_COUNTS = { heartbeat: 2, timeout: 7 };

/** The bus also carries change notifications, which a room's presence must not delay. */
const MAX_BYTES_PER_MS = 4096;
/** A smaller message is not paced: one for each batch window stays below the rate. */
const MIN_PACED_BYTES = 16 * 1024;

type RemoteServer = RemotePresenceOwner & { ticksSinceMessage: number };

/** Relays a room's presence states, which include viewports, to and from other servers. */
export class PresenceRelay {
  readonly #remoteServers = new Map<string, RemoteServer>();
  /** While a large message is paced, later ones are coalesced here. */
  readonly #pendingTypes = new Set<PresenceMessage["type"]>();
  readonly #pendingRecords = new Map<number, PresenceRecord>();
  #isPacing = false;
  #tickCount = 0;
  #scheduledHello: NodeJS.Immediate | undefined;
  #onResponse: ((serverId: string) => void) | undefined;
  readonly #presence: RoomPresence;
  readonly #publish: (message: PresenceMessage) => Promise<number>;

  constructor(presence: RoomPresence, publish: (message: PresenceMessage) => Promise<number>) {
    this.#presence = presence;
    this.#publish = publish;
    presence.onFlush = (changedRecords) => {
      for (const record of changedRecords)
        if (!record.isRemote) this.#pendingRecords.set(record.clientId, record);
      if (this.#pendingRecords.size) this.#queueMessage("some");
    };
  }

  /** Publishes a `hello`, and resolves once every server that received it has responded. */
  async requestRemoteStates(): Promise<void> {
    const respondedServers = new Set<string>();
    this.#onResponse = (serverId) => respondedServers.add(serverId);
    const otherServerCount = (await this.#publishRecords("hello", this.#getLocalRecords())) - 1;
    if (respondedServers.size >= otherServerCount) return;
    await new Promise<void>((resolve) => {
      this.#onResponse = (serverId) =>
        respondedServers.add(serverId).size >= otherServerCount && resolve();
    });
  }

  receiveMessage(serverId: string, { type, entries }: PresenceMessage): void {
    const remoteServer = this.#remoteServers.get(serverId) ?? this.#addRemoteServer(serverId);
    remoteServer.ticksSinceMessage = 0;
    for (const entry of entries) this.#mergeRemoteEntry(remoteServer, entry);
    if (type === "some") return;
    this.#removeEntriesExcept(remoteServer, new Set(entries.map(({ clientId }) => clientId)));
    if (type === "all") this.#onResponse?.(serverId);
    else {
      this.#queueMessage("all");
      // The sender's clients ignore a clock they have seen, so local clients must increment it.
      for (const entry of this.#getLocalRecords()) this.#presence.requestAnnouncement(entry);
    }
  }

  onTick(): void {
    const localRecords = ++this.#tickCount % TICK_COUNTS.heartbeat ? [] : this.#getLocalRecords();
    if (localRecords.length) this.#queueMessage("all");
    if (this.#remoteServers.size) this.#presence.pruneOfflineRecords();
    for (const [serverId, remoteServer] of this.#remoteServers) {
      if (++remoteServer.ticksSinceMessage < TICK_COUNTS.timeout) continue;
      this.#remoteServers.delete(serverId);
      this.#removeEntriesExcept(remoteServer, new Set());
    }
  }

  close(): void {
    clearImmediate(this.#scheduledHello);
    this.#presence.onFlush = undefined;
    this.#pendingTypes.clear();
    void this.#publishRecords("all", []);
  }

  #mergeRemoteEntry(remoteServer: RemoteServer, remoteEntry: RelayedEntry): void {
    const existingRecord = this.#presence.records.get(remoteEntry.clientId);
    if (remoteEntry.json === OFFLINE_STATE) {
      if (existingRecord?.owner === remoteServer)
        this.#presence.setRecord({ ...remoteEntry, isRemote: true });
      return;
    }
    if (existingRecord?.json === OFFLINE_STATE) {
      if (remoteEntry.clock < existingRecord.clock) return;
      // Local clients have already seen this clock, so the remote client must increment it.
      if (remoteEntry.clock === existingRecord.clock) this.#scheduleHello();
    } else if (existingRecord) {
      // A client id can move to another server only with the same identity and a higher clock.
      const isSameIdentity = isSameActor(existingRecord.identity, remoteEntry.identity);
      if (!isSameIdentity || remoteEntry.clock <= existingRecord.clock) return;
    }
    this.#presence.setRecord({ ...remoteEntry, owner: remoteServer, isRemote: true });
  }

  #removeEntriesExcept(remoteServer: RemoteServer, retainedClientIds: Set<number>): void {
    for (const entry of this.#presence.records.values()) {
      if (entry.owner === remoteServer && !retainedClientIds.has(entry.clientId))
        this.#presence.setRecord({ ...entry, json: OFFLINE_STATE, owner: undefined });
    }
  }

  #addRemoteServer(serverId: string): RemoteServer {
    const remoteServer = {
      requestAnnouncements: () => this.#scheduleHello(),
      ticksSinceMessage: 0,
    };
    this.#remoteServers.set(serverId, remoteServer);
    return remoteServer;
  }

  #scheduleHello(): void {
    this.#scheduledHello ??= setImmediate(() => {
      this.#scheduledHello = undefined;
      this.#queueMessage("hello");
    });
  }

  #queueMessage(type: PresenceMessage["type"]): void {
    this.#pendingTypes.add(type);
    if (!this.#isPacing) void this.#publishPendingMessages();
  }

  async #publishPendingMessages(): Promise<void> {
    for (const type of this.#pendingTypes) {
      this.#pendingTypes.delete(type);
      const records =
        type === "some" ? [...this.#pendingRecords.values()] : this.#getLocalRecords();
      if (type === "some") this.#pendingRecords.clear();
      const publication = this.#publishRecords(type, records);
      const totalBytes = records.reduce((sum, { byteCount = 0 }) => sum + byteCount, 0);
      if (totalBytes < MIN_PACED_BYTES) continue;
      this.#isPacing = true;
      const delay = sleep(totalBytes / MAX_BYTES_PER_MS, undefined, { ref: false });
      await Promise.allSettled([publication, delay]);
      this.#isPacing = false;
    }
  }

  #getLocalRecords(): PresenceRecord[] {
    return [...this.#presence.records.values()].filter(
      ({ isRemote, json }) => !isRemote && json !== OFFLINE_STATE,
    );
  }

  #publishRecords(type: PresenceMessage["type"], localRecords: PresenceRecord[]): Promise<number> {
    const entries = localRecords.map(({ clientId, clock, json, identity }) => ({
      clientId,
      clock,
      json,
      identity,
    }));
    return this.#publish({ type, entries });
  }
}
