import { getVisibleRect, type Viewport } from "@gesso/canvas-doc";
import {
  clampZoom,
  computeFitZoom,
  createCenteredViewport,
  getViewportCenter,
  type ZoomLimits,
} from "@gesso/ops";
import { type Live, ObservableValue } from "../common/observable.ts";
import type { PeerTracker } from "../presence/peers.ts";
import { type Camera, isSameViewport } from "./camera.ts";

/** Fits the camera to the followed peer's visible area, adjusting zoom for the screen size. */
export function createPeerFollower(
  peers: PeerTracker,
  camera: Camera,
  zoomLimits: ZoomLimits,
  animateTo: (target: Viewport) => void,
) {
  const followedClientId = new ObservableValue<number | undefined>(undefined);

  function syncViewport(): void {
    if (followedClientId.get() === undefined) return;
    const peer = peers.list.get().find(({ clientId }) => clientId === followedClientId.get());
    if (!peer) followedClientId.set(undefined);
    const peerViewport = peer?.viewport;
    if (!peerViewport?.width || !peerViewport.height || !camera.hasScreen) return;
    const { finalState } = camera;
    const zoom = clampZoom(computeFitZoom(getVisibleRect(peerViewport), finalState, 0), zoomLimits);
    const target = createCenteredViewport(
      getViewportCenter(peerViewport, peerViewport),
      zoom,
      finalState,
    );
    if (!isSameViewport(target, finalState)) animateTo(target);
  }
  peers.list.subscribe(syncViewport);

  return {
    followedClientId: followedClientId as Live<number | undefined>,
    syncViewport,
    followPeer(clientId?: number): void {
      followedClientId.set(clientId);
      syncViewport();
    },
    stopFollowing: (): void => followedClientId.set(undefined),
  };
}
