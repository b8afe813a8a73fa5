import { type CanvasNode, getNodeMetadata, isObject, textField } from "@gesso/canvas-doc";
import { useStatus } from "@gesso/client-adapter/react";
import { Film, ImageOff, type LucideIcon } from "lucide-react";
import { type CSSProperties, useState } from "react";
import { useStore } from "zustand";
import { Annotations } from "../annotations/annotations.tsx";
import { useMessages } from "../i18n/messages.ts";
import { getNodeDisplayLabel } from "../i18n/node-label.ts";
import { getExternalHost, useMediaUrl } from "../media/use-media-url.ts";
import { useBoard } from "../state/board.ts";
import { ExternalLink } from "./cards.tsx";

const THUMBNAIL_SIZES_PX = [256, 512, 1024, 2048];
const CSS_FILTER_BY_ADJUSTMENT = {
  brightness: "brightness",
  contrast: "contrast",
  saturation: "saturate",
};

/** Converts `imageAdjustments` to a CSS filter. Values are multipliers, so 1 has no effect. */
function getCssFilter(node: CanvasNode): string | undefined {
  const { imageAdjustments } = getNodeMetadata(node);
  if (!isObject(imageAdjustments)) return undefined;
  return Object.entries(CSS_FILTER_BY_ADJUSTMENT)
    .flatMap(([key, filter]) =>
      typeof imageAdjustments[key] === "number" ? `${filter}(${imageAdjustments[key]})` : [],
    )
    .join(" ");
}

export function ImageBody({ node }: { node: CanvasNode }) {
  const { canvas, scene } = useBoard();
  const { width, height } = node.size;
  const thumbnailSizePx = useStore(scene.store, ({ zoom }) =>
    THUMBNAIL_SIZES_PX.find(
      (sizePx) => sizePx >= Math.max(width, height) * zoom * devicePixelRatio * 1.3,
    ),
  );
  const { url, retryLoad } = useMediaUrl(canvas, node, thumbnailSizePx);
  const [aspectRatio, setAspectRatio] = useState<number>();
  return (
    <div className="node-body media-body">
      {url === null && <MediaPlaceholder icon={ImageOff} node={node} />}
      {/* Sized to the rendered image, because annotation coordinates are relative to it. */}
      <div
        className="image-frame"
        style={{ "--aspect-ratio": aspectRatio ?? width / height } as CSSProperties}
      >
        {url && (
          <img
            src={url}
            alt={getNodeDisplayLabel(node)}
            draggable={false}
            style={{ filter: getCssFilter(node) }}
            onError={retryLoad}
            onLoad={({ currentTarget: image }) =>
              setAspectRatio(image.naturalWidth / image.naturalHeight)
            }
          />
        )}
        <Annotations node={node} />
      </div>
    </div>
  );
}

export function VideoBody({ node }: { node: CanvasNode }) {
  const { url, retryLoad } = useMediaUrl(useBoard().canvas, node);
  return (
    <div className="node-body media-body">
      {url === null && <MediaPlaceholder icon={Film} node={node} />}
      {url && (
        // biome-ignore lint/a11y/useMediaCaption: uploaded videos have no caption track.
        <video
          src={url}
          controls
          preload="metadata"
          aria-label={getNodeDisplayLabel(node)}
          onError={retryLoad}
        />
      )}
    </div>
  );
}

function MediaPlaceholder({ icon: Icon, node }: { icon: LucideIcon; node: CanvasNode }) {
  const messages = useMessages();
  const url = textField(node.data, "url") ?? "";
  const host = getExternalHost(url);
  const { state } = useStatus(useBoard().canvas);
  const reasonText =
    state === "offline" || state === "connecting" ? messages.mediaOffline : messages.mediaLoadError;
  return (
    <div className="placeholder">
      <Icon />
      {host ? (
        <ExternalLink url={url}>{messages.externalMediaLink(host)}</ExternalLink>
      ) : (
        reasonText
      )}
    </div>
  );
}
