import { type Actor, readCanvas } from "@gesso/canvas-doc";
import { GessoError } from "@gesso/protocol";
import { Awareness } from "y-protocols/awareness";
import * as Y from "yjs";
import { Lifetime } from "../common/lifetime.ts";
import type { CanvasAddress } from "../connection/address.ts";
import { ReplicaConnection } from "../connection/replica-connection.ts";
import { createContentReader } from "../content/content-reader.ts";
import { createClient } from "../http/client.ts";
import { type ClientOptions, normalizeServerUrl } from "../http/transport.ts";

export interface ReplicaOptions extends ClientOptions {
  canvasId: string;
  /** The WebSocket implementation. Defaults to the global `WebSocket`. */
  WebSocket?: typeof WebSocket;
}

export type Replica = ReturnType<typeof createReplica>;

/** Creates the state that `connectCanvas` and `connectAgent` share. The caller connects it. */
export function createReplica(options: ReplicaOptions) {
  const { canvasId, WebSocket } = options;
  const api = createClient(options).canvas(canvasId);
  const address: CanvasAddress = {
    serverUrl: normalizeServerUrl(options.url),
    canvasId,
    WebSocket,
  };
  const lifetime = new Lifetime();
  const doc = new Y.Doc();
  const model = readCanvas(doc);
  const awareness = new Awareness(doc);
  const connection = new ReplicaConnection(address, doc, awareness, api.http.tokens, lifetime);
  lifetime.onEnd(() => awareness.destroy());

  const getActor = (): Actor | undefined => {
    const { person, agent } = connection.session.subject ?? {};
    return person === undefined ? undefined : { person, ...(agent && { agent }) };
  };
  const content = createContentReader(model, getActor, lifetime);
  const close = (): void =>
    lifetime.end(
      new GessoError("invalid_input", `Canvas "${canvasId}" is closed. Connect again to use it.`),
    );
  return { api, address, lifetime, doc, model, awareness, connection, getActor, content, close };
}
