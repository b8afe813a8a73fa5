import { randomInt } from "node:crypto";
import { isObject, isSameActor, type JsonObject } from "@gesso/canvas-doc";
import {
  type AwarenessEntry,
  encodeAwarenessFrame,
  GessoError,
  type PresenceIdentity,
} from "@gesso/protocol";
import { assertValueDepth, canExceedNestingDepth } from "../yjs/nesting-depth.ts";
import { PresenceBudget } from "./presence-budget.ts";
import { encodePresenceFrames, type PresenceOutput, PresenceReader } from "./presence-reader.ts";

/** Changes within this window are batched into one frame. The first is sent immediately. */
const BATCH_WINDOW_MS = 7;
/** Clients renew their state every 15 s, so an older offline record's clock is obsolete. */
const OFFLINE_RETENTION_MS = 35_000;
export const OFFLINE_STATE = "null";

/** The part of a connection that `RoomPresence` uses. */
export interface PresenceConnection {
  readonly identity: PresenceIdentity;
  readonly presenceOutput: PresenceOutput;
}

/** Another server. It owns its clients' presence records, as a connection owns its own. */
export interface RemotePresenceOwner {
  requestAnnouncements(): void;
}

export type PresenceRecord = AwarenessEntry & {
  identity: PresenceIdentity;
  owner?: PresenceConnection | RemotePresenceOwner;
  version?: number;
  /** The size that counts towards the room's budget. */
  byteCount?: number;
  offlineAt?: number;
  /** True if the record was relayed by another server. */
  isRemote?: true;
};

/**
 * The presence states of a canvas's clients. They are relayed as JSON text and never stored.
 *
 * A y-websocket client echoes every state that it receives, and may report others as offline. Each
 * connection therefore owns the first client id that it announces, and cannot update any other.
 */
export class RoomPresence {
  readonly records = new Map<number, PresenceRecord>();
  readonly #clientIdByConnection = new Map<PresenceConnection, number | undefined>();
  readonly #readers = new Map<PresenceConnection, PresenceReader>();
  /** Connections that must announce themselves again, but accept no presence frame at present. */
  readonly #deferredAnnouncements = new Set<PresenceConnection>();
  readonly #budget: PresenceBudget;
  #version = 0;
  #flushedVersion = 0;
  readonly #changedRecords = new Set<PresenceRecord>();
  #batchTimer: NodeJS.Timeout | undefined;
  onFlush: ((changedRecords: PresenceRecord[]) => void) | undefined;
  readonly #maxBytes: number;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
    this.#budget = new PresenceBudget(maxBytes);
  }

  addConnection(connection: PresenceConnection): void {
    this.#clientIdByConnection.set(connection, undefined);
    this.#readers.set(connection, new PresenceReader(connection.presenceOutput, this.records));
    this.sendAllStates(connection);
  }

  sendAllStates(connection: PresenceConnection): void {
    this.#readers.get(connection)?.sendEntries(this.#getOnlineRecords(), this.#version);
  }

  /** Sends what `connection` missed while it accepted no presence frames. */
  resumeConnection(connection: PresenceConnection): void {
    if (this.#deferredAnnouncements.delete(connection)) {
      const record = this.records.get(this.#clientIdByConnection.get(connection) ?? -1);
      if (record) this.requestAnnouncement(record);
    }
    this.#readers.get(connection)?.sendPendingEntries(this.#version);
  }

  /** Reports the client of `record` as offline to itself, which makes it increment its clock. */
  requestAnnouncement(record: PresenceRecord): void {
    const { owner } = record;
    if (!owner) return;
    if ("requestAnnouncements" in owner) owner.requestAnnouncements();
    else if (!owner.presenceOutput.canSendPresence) this.#deferredAnnouncements.add(owner);
    else
      owner.presenceOutput.sendPresence(encodeAwarenessFrame([{ ...record, json: OFFLINE_STATE }]));
  }

  removeConnection(connection: PresenceConnection): void {
    const record = this.records.get(this.#clientIdByConnection.get(connection) ?? -1);
    this.#clientIdByConnection.delete(connection);
    this.#readers.delete(connection);
    this.#deferredAnnouncements.delete(connection);
    if (record?.owner === connection)
      this.setRecord({ ...record, json: OFFLINE_STATE, owner: undefined });
  }

  /** `readJson` decodes the state lazily, since most entries are echoes that are discarded. */
  receiveState(
    sender: PresenceConnection,
    clientId: number,
    clock: number,
    readJson: () => string,
  ): void {
    const record = this.records.get(clientId);
    const ownedClientId = this.#clientIdByConnection.get(sender);
    if (ownedClientId === undefined)
      this.#claimClientId(sender, { clientId, clock, json: readJson() }, record);
    else if (
      ownedClientId === clientId &&
      (!record?.owner || record.owner === sender) &&
      clock >= (record?.clock ?? 0)
    ) {
      const json = this.#attachIdentity(readJson(), sender.identity);
      if (clock === record?.clock && json !== OFFLINE_STATE) return;
      this.setRecord({ clientId, clock, json, identity: sender.identity, owner: sender });
    }
  }

  /** Publishes a `state` that no connection owns. Returns the function that removes it. */
  announceState(identity: PresenceIdentity, state: JsonObject): () => void {
    const json = this.#attachIdentity(JSON.stringify(state), identity);
    const record = { clientId: randomInt(2 ** 32), clock: 1, json, identity };
    if (!this.setRecord(record)) {
      const message = `The presence states of "${identity.person}" exceed their budget. Retry later.`;
      throw new GessoError("rate_limited", message);
    }
    this.pruneOfflineRecords();
    return () => this.setRecord({ ...record, json: OFFLINE_STATE });
  }

  /** Returns the states of the tabs of `person` by client id, excluding their agents. */
  getTabStates(person: string): Map<number, JsonObject> {
    const tabs = this.#getOnlineRecords().filter(
      ({ identity }) => identity.person === person && !identity.agent,
    );
    return new Map(tabs.map(({ clientId, json }) => [clientId, JSON.parse(json)]));
  }

  close(): void {
    clearTimeout(this.#batchTimer);
    this.#clientIdByConnection.clear();
    this.#readers.clear();
  }

  #claimClientId(
    sender: PresenceConnection,
    { clientId, clock, json }: AwarenessEntry,
    record: PresenceRecord | undefined,
  ): void {
    const { identity } = sender;
    const jsonWithIdentity = this.#attachIdentity(json, identity);
    if (jsonWithIdentity === OFFLINE_STATE) return;
    if (record) {
      // A state that already ends with the server's identity suffix is an echo.
      if (!isSameActor(record.identity, identity) || json.endsWith(getIdentitySuffix(identity)))
        return;
    }
    const isAccepted = this.setRecord({
      clientId,
      clock: Math.max(clock, record?.clock ?? 0),
      json: jsonWithIdentity,
      identity,
      owner: sender,
    });
    if (!isAccepted) return;
    this.#clientIdByConnection.set(sender, clientId);
    // Clients ignore a state whose clock they have seen, and a reconnect does not increment it. A
    // client that is reported offline increments its clock and announces itself again. A returning
    // client has also discarded the others' states, so in that case all clients must do so.
    for (const staleRecord of record
      ? this.#getOnlineRecords()
      : [this.records.get(clientId) as PresenceRecord]) {
      this.requestAnnouncement(staleRecord);
    }
    this.pruneOfflineRecords();
  }

  /** Appends `identity` to `json`. The last duplicate key wins, which overrides a forged one. */
  #attachIdentity(json: string, identity: PresenceIdentity): string {
    if (json.length > this.#maxBytes / 3 && Buffer.byteLength(json) > this.#maxBytes) {
      throw new GessoError(
        "too_large",
        `The presence state has ${Buffer.byteLength(json)} bytes. The limit is ${this.#maxBytes}.`,
      );
    }
    const state: unknown = JSON.parse(json);
    // Clients compare and serialize states recursively, so deep nesting could overflow their stack.
    if (canExceedNestingDepth(json.length)) assertValueDepth(state);
    if (!isObject(state)) return OFFLINE_STATE;
    const unclosedJson = json.slice(0, json.lastIndexOf("}"));
    return `${unclosedJson}${Object.keys(state).length ? "," : ""}${getIdentitySuffix(identity)}`;
  }

  /** Returns false, and keeps the previous record, if `record` exceeds the budget. */
  setRecord(record: PresenceRecord): boolean {
    const previousRecord = this.records.get(record.clientId);
    const { person } = record.identity;
    record.byteCount = record.json === OFFLINE_STATE ? 0 : Buffer.byteLength(record.json);
    const { byteCount: previousBytes = 0, identity: previousIdentity } = previousRecord ?? record;
    const releasedBytes = previousRecord && previousIdentity.person === person ? previousBytes : 0;
    if (!this.#budget.canAllocate(person, record.byteCount - releasedBytes)) return false;
    this.#budget.addUsage(person, record.byteCount);
    if (previousRecord) {
      this.#budget.addUsage(previousIdentity.person, -previousBytes);
      this.#changedRecords.delete(previousRecord);
    }
    record.version = ++this.#version;
    record.offlineAt = record.json === OFFLINE_STATE ? Date.now() : undefined;
    this.records.set(record.clientId, record);
    this.#changedRecords.add(record);
    if (!this.#batchTimer) this.#flushChanges();
    return true;
  }

  #flushChanges(): void {
    this.#batchTimer = undefined;
    if (!this.#changedRecords.size) return;
    const changedRecords = [...this.#changedRecords];
    const frames = encodePresenceFrames(changedRecords);
    const baseVersion = this.#flushedVersion;
    this.#flushedVersion = this.#version;
    this.onFlush?.(changedRecords);
    this.#changedRecords.clear();
    this.#batchTimer = setTimeout(() => this.#flushChanges(), BATCH_WINDOW_MS).unref();
    for (const reader of this.#readers.values()) reader.sendSharedFrames(frames, baseVersion);
  }

  #getOnlineRecords(): PresenceRecord[] {
    return this.records
      .values()
      .filter(({ json }) => json !== OFFLINE_STATE)
      .toArray();
  }

  pruneOfflineRecords(): void {
    for (const { clientId, offlineAt = Infinity } of this.records.values()) {
      if (offlineAt < Date.now() - OFFLINE_RETENTION_MS) this.records.delete(clientId);
    }
  }
}

const identitySuffixes = new WeakMap<PresenceIdentity, string>();

function getIdentitySuffix(identity: PresenceIdentity): string {
  const suffix = identitySuffixes.get(identity) ?? `"identity":${JSON.stringify(identity)}}`;
  identitySuffixes.set(identity, suffix);
  return suffix;
}
