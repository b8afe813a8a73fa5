import { type PresenceIdentity, type PresenceState, parsePresenceState } from "@gesso/protocol";
import type { Awareness } from "y-protocols/awareness";
import { Emitter, isShallowEqual, type Live, ObservableValue } from "../common/observable.ts";

/** Another client. The server sets `identity`; the other fields are reported by the peer. */
export type Peer = PresenceState & { clientId: number; identity: PresenceIdentity };

export interface PeerTracker {
  /** An unchanged peer keeps its object identity between updates. */
  list: Live<readonly Peer[]>;
  /** Emits each changed state, including the relay states that `list` omits. */
  stateEmitter: Emitter<Peer>;
}

export function watchPeers(awareness: Awareness): PeerTracker {
  const peersByClientId = new Map<number, Peer>();
  const peerList = new ObservableValue<readonly Peer[]>([], isShallowEqual);
  const stateEmitter = new Emitter<Peer>();
  awareness.on("change", (changes: Record<string, number[]>) => {
    const remoteClientIds = Object.values(changes)
      .flat()
      .filter((id) => id !== awareness.clientID);
    for (const clientId of remoteClientIds) {
      const state = awareness.getStates().get(clientId);
      const peer: Peer | undefined = state && {
        ...parsePresenceState(state),
        clientId,
        identity: state.identity,
      };
      if (peer && !peer.relay) peersByClientId.set(clientId, peer);
      else peersByClientId.delete(clientId);
      if (peer) stateEmitter.emit(peer);
    }
    if (remoteClientIds.length) peerList.set([...peersByClientId.values()]);
  });
  return { list: peerList, stateEmitter };
}

/** Returns the `peers` that are tabs of `person`, excluding that user's agents. */
export function filterUserTabs(peers: readonly Peer[], person: string | undefined): Peer[] {
  return peers.filter(({ identity }) => identity.person === person && !identity.agent);
}
