import { once } from "node:events";
import type { Socket } from "node:net";
import * as decoding from "lib0/decoding";
import * as encoding from "lib0/encoding";
import { WebSocket } from "ws";
import * as Y from "yjs";
import { type BenchmarkServer, signBenchmarkToken } from "./server-process.ts";
import { encodeMaskedFrame } from "./websocket-frame.ts";

const [SYNC, AWARENESS, AUTH, SYNC_REPLY] = [0, 1, 2, 4];
const [STEP1, STEP2, UPDATE] = [0, 1, 2];
const EMPTY_UPDATE = Y.encodeStateAsUpdate(new Y.Doc());
const WAIT_TIMEOUT_MS = 120_000;

const tokens = new Map<string, Promise<string>>();

/** Returns the WebSocket address and the frame encoding of canvas `id` in the server's protocol. */
export async function getSyncEndpoint(
  { definition: { protocol }, port }: BenchmarkServer,
  id: string,
  user = "owner",
) {
  if (!tokens.has(user)) tokens.set(user, signBenchmarkToken(user, { ttl: 86_400_000 }));
  const paths = {
    gesso: `sync/${id}?token=${await tokens.get(user)}`,
    "y-websocket": id,
    hocuspocus: "",
  };
  const prefix = protocol === "hocuspocus" ? id : undefined;
  const encodeFrame = (header: number[], payload: Uint8Array): Uint8Array =>
    encoding.encode((encoder) => {
      if (prefix) encoding.writeVarString(encoder, prefix);
      for (const number of header) encoding.writeVarUint(encoder, number);
      encoding.writeVarUint8Array(encoder, payload);
    });
  const handshakeFrames = prefix ? [encodeFrame([AUTH, 0], Buffer.from("no token"))] : [];
  return {
    port,
    path: `/${paths[protocol]}`,
    prefix,
    encodeFrame,
    handshakeFrames,
    step1Frame: encodeFrame([SYNC, STEP1], new Uint8Array([0])),
  };
}

/** A sync protocol client without a `Y.Doc`, which keeps the load generator's CPU use low. */
export class BenchmarkClient {
  onUpdate: (update: Uint8Array) => void = () => {};
  onPresence: (update: Uint8Array) => void = () => {};
  /** The total size of the received updates. */
  receivedBytes = 0;
  #isSynced = false;
  #pendingWait: { predicate(): boolean; resolve(): void; reject(error: Error): void } | undefined;
  #stream: Socket | undefined;
  readonly #socket: WebSocket;
  readonly #endpoint: Awaited<ReturnType<typeof getSyncEndpoint>>;

  static async open(server: BenchmarkServer, id: string, user?: string): Promise<BenchmarkClient> {
    const client = new BenchmarkClient(await getSyncEndpoint(server, id, user));
    await once(client.#socket, "open");
    for (const frameBytes of client.#endpoint.handshakeFrames) client.#socket.send(frameBytes);
    return client;
  }

  private constructor(endpoint: Awaited<ReturnType<typeof getSyncEndpoint>>) {
    this.#endpoint = endpoint;
    this.#socket = new WebSocket(`ws://127.0.0.1:${endpoint.port}${endpoint.path}`, {
      perMessageDeflate: false,
    });
    this.#socket.on("upgrade", ({ socket }) => {
      this.#stream = socket;
    });
    this.#socket
      .on("message", (frameBytes: Buffer) => this.#handleFrame(frameBytes))
      .on("error", () => {});
    this.#socket.on("close", (code, reason) =>
      this.#pendingWait?.reject(new Error(`Socket closed during waitUntil: ${code} ${reason}`)),
    );
  }

  /** Syncs. y-websocket-server can respond before loading, so this also waits for `hasContent`. */
  async join(hasContent: () => boolean = () => true): Promise<this> {
    this.#socket.send(this.#endpoint.step1Frame);
    await this.waitUntil(() => this.#isSynced && hasContent());
    return this;
  }

  /** Resolves once `predicate` returns true. It is evaluated after each sync message. */
  waitUntil(predicate: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      if (predicate()) return resolve();
      const timer = setTimeout(
        () => reject(new Error(`waitUntil timed out after ${WAIT_TIMEOUT_MS} ms.`)),
        WAIT_TIMEOUT_MS,
      );
      this.#pendingWait = { predicate, resolve: () => resolve(clearTimeout(timer)), reject };
    });
  }

  sendUpdate(update: Uint8Array, isStep2 = false): void {
    this.#sendFrame([SYNC, isStep2 ? STEP2 : UPDATE], update);
  }

  /** Encodes one frame for each update, and returns a function that sends a range in one write. */
  prepareUpdates(updates: Uint8Array[]): (startIndex: number, endIndex: number) => void {
    const byteOffsets = new Uint32Array(updates.length + 1);
    const frames = updates.map((update, index) => {
      const frameBytes = encodeMaskedFrame(this.#endpoint.encodeFrame([SYNC, UPDATE], update));
      byteOffsets[index + 1] = (byteOffsets[index] as number) + frameBytes.length;
      return frameBytes;
    });
    const buffer = Buffer.concat(frames);
    return (startIndex, endIndex) =>
      void this.#stream?.write(buffer.subarray(byteOffsets[startIndex], byteOffsets[endIndex]));
  }

  sendPresence(clientId: number, clock: number, state: object): void {
    const update = encoding.encode((encoder) => {
      for (const number of [1, clientId, clock]) encoding.writeVarUint(encoder, number);
      encoding.writeVarString(encoder, JSON.stringify(state));
    });
    this.#sendFrame([AWARENESS], update);
  }

  /** Drains the socket without parsing, so that the load generator is not the bottleneck. */
  discardIncoming(): void {
    this.#stream?.removeAllListeners("data").on("data", () => {});
  }

  close(): void {
    this.#socket.terminate();
  }

  #sendFrame(header: number[], payload: Uint8Array): void {
    this.#socket.send(this.#endpoint.encodeFrame(header, payload));
  }

  #handleFrame(frameBytes: Buffer): void {
    const decoder = decoding.createDecoder(frameBytes);
    if (this.#endpoint.prefix) decoding.readVarUint8Array(decoder);
    const type = decoding.readVarUint(decoder);
    if (type === AWARENESS) this.onPresence(decoding.readVarUint8Array(decoder));
    if (type !== SYNC && type !== SYNC_REPLY) return;
    const step = decoding.readVarUint(decoder);
    const payload = decoding.readVarUint8Array(decoder);
    if (step === STEP1) this.sendUpdate(EMPTY_UPDATE, true);
    else {
      this.receivedBytes += payload.length;
      this.#isSynced ||= step === STEP2;
      this.onUpdate(payload);
    }
    if (!this.#pendingWait?.predicate()) return;
    this.#pendingWait.resolve();
    this.#pendingWait = undefined;
  }
}

/** Syncs canvas `id` into a `Y.Doc`, and resolves once that has at least `nodeCount` nodes. */
export async function openReplica(
  server: BenchmarkServer,
  id: string,
  nodeCount: number,
): Promise<{ doc: Y.Doc; client: BenchmarkClient }> {
  const [doc, client] = [new Y.Doc(), await BenchmarkClient.open(server, id)];
  const nodeEntries = doc.getMap("nodes")._map;
  client.onUpdate = (update) => Y.applyUpdate(doc, update);
  await client.join(() => nodeEntries.size >= nodeCount);
  return { doc, client };
}
