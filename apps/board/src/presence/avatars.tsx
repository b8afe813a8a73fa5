import type { PresenceIdentity } from "@gesso/client-adapter";
import { useLive, usePeers } from "@gesso/client-adapter/react";
import { Sparkles } from "lucide-react";
import { useMessages } from "../i18n/messages.ts";
import { useBoard } from "../state/board.ts";
import { openMenuBelow } from "../ui/menu.tsx";
import { getDisplayName, getIdentityColor } from "./identity.ts";

const MAX_VISIBLE_AVATARS = 5;

export function Avatar({ identity }: { identity: PresenceIdentity }) {
  return (
    <span className="avatar" aria-hidden="true" style={{ background: getIdentityColor(identity) }}>
      {identity.agent === undefined ? (
        [...getDisplayName(identity)][0]?.toUpperCase()
      ) : (
        <Sparkles />
      )}
    </span>
  );
}

/** Avatars of the connected peers. Clicking one toggles following that peer's viewport. */
export function PeerAvatars() {
  const messages = useMessages();
  const { canvas } = useBoard();
  const followedClientId = useLive(canvas.view.following);
  const peers = usePeers(canvas).map(({ clientId, identity }) => ({
    clientId,
    identity,
    label: messages.followPeer(getDisplayName(identity)),
    run: () => canvas.view.follow(followedClientId === clientId ? undefined : clientId),
  }));
  return (
    <div className="peer-avatars">
      {peers.slice(0, MAX_VISIBLE_AVATARS).map(({ clientId, identity, label, run }) => (
        <button
          key={clientId}
          type="button"
          aria-label={label}
          data-tooltip={label}
          aria-pressed={followedClientId === clientId}
          onClick={run}
        >
          <Avatar identity={identity} />
        </button>
      ))}
      {peers.length > MAX_VISIBLE_AVATARS && (
        <button
          type="button"
          className="button ghost"
          onClick={(event) => openMenuBelow(event, [peers.slice(MAX_VISIBLE_AVATARS)])}
        >
          +{peers.length - MAX_VISIBLE_AVATARS}
        </button>
      )}
    </div>
  );
}
