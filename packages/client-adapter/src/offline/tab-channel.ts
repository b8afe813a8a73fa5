import { isCausallyReady } from "@gesso/canvas-doc";
import * as Y from "yjs";
import type { Lifetime } from "../common/lifetime.ts";
import { ServerOrigin, TAB_ORIGIN } from "../yjs/origins.ts";

type TabMessage =
  | { type: "update"; update: Uint8Array }
  /** Requests the updates missing from `state`. If `greeting` is true, receivers also send one. */
  | { type: "ask"; from: number; state: Uint8Array; greeting: boolean }
  | { type: "answer"; to: number; update: Uint8Array };

/**
 * Syncs `doc` with other tabs over the BroadcastChannel `name`, independently of the server. Those
 * tabs may run an earlier release, so the fields of `TabMessage` must not change.
 */
export function openTabChannel(name: string, doc: Y.Doc, lifetime: Lifetime): void {
  const channel = new BroadcastChannel(name);
  const postMessage = (message: TabMessage): void => {
    if (!lifetime.hasEnded) channel.postMessage(message);
  };
  const requestSync = (isInitialRequest: boolean): void =>
    postMessage({
      type: "ask",
      from: doc.clientID,
      state: Y.encodeStateVector(doc),
      greeting: isInitialRequest,
    });

  channel.onmessage = ({ data: message }: MessageEvent<TabMessage>) => {
    if (message.type === "ask") {
      postMessage({
        type: "answer",
        to: message.from,
        update: Y.encodeStateAsUpdate(doc, message.state),
      });
      if (message.greeting) requestSync(false);
    } else if (message.type === "update" && !isCausallyReady(doc, message.update))
      requestSync(false);
    else if (message.type === "update" || message.to === doc.clientID) {
      Y.applyUpdate(doc, message.update, TAB_ORIGIN);
    }
  };
  doc.on("update", (update, origin) => {
    if (origin !== TAB_ORIGIN && !(origin instanceof ServerOrigin))
      postMessage({ type: "update", update });
  });
  lifetime.onEnd(() => channel.close());
  requestSync(true);
}
