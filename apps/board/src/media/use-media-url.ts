import { type CanvasNode, textField } from "@gesso/canvas-doc";
import type { LiveCanvas } from "@gesso/client-adapter";
import { useEffect, useState, useSyncExternalStore } from "react";

/** Returns the host of `url` if it differs from the board's. External media is never loaded. */
export function getExternalHost(url: string): string | undefined {
  const host = URL.canParse(url, location.href) ? new URL(url, location.href).host : "";
  return host && host !== location.host ? host : undefined;
}

/**
 * Resolves the URL of `node`'s media, or of a thumbnail if `thumbnailSizePx` is set. `url` is
 * undefined while pending and null if the media is unavailable. Resolves again after a reconnect.
 */
export function useMediaUrl(
  { api, status }: LiveCanvas,
  node: Pick<CanvasNode, "data">,
  thumbnailSizePx?: number,
) {
  const storedUrl = textField(node.data, "url") ?? "";
  const isOnline = useSyncExternalStore(
    status.subscribe,
    () => !["offline", "connecting"].includes(status.get().state),
  );
  const [resolution, setResolution] = useState<{ storedUrl: string; url: string | null }>();
  const isLoadable = !!storedUrl && !getExternalHost(storedUrl);
  useEffect(() => {
    if (!isLoadable || !isOnline) return;
    let isActive = true;
    const setResolvedUrl = (url: string | null) => isActive && setResolution({ storedUrl, url });
    api
      .assetUrl(storedUrl, { size: thumbnailSizePx })
      .then(setResolvedUrl, () => setResolvedUrl(null));
    return () => {
      isActive = false;
    };
  }, [api, storedUrl, thumbnailSizePx, isLoadable, isOnline]);
  const url = resolution?.storedUrl === storedUrl ? resolution.url : undefined;
  return {
    url: isLoadable && (isOnline || url) ? url : null,
    /**
     * Handles a load error by retrying with a refreshed URL, because the asset ticket may have
     * expired (for example during a long video). Sets `url` to null if the URL is unchanged.
     */
    async retryLoad(): Promise<void> {
      const refreshedUrl = await api
        .assetUrl(storedUrl, { size: thumbnailSizePx })
        .catch(() => null);
      setResolution({ storedUrl, url: refreshedUrl === url ? null : refreshedUrl });
    },
  };
}
