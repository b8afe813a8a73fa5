import type { CanvasNode } from "@gesso/canvas-doc";
import type { LiveCanvas } from "@gesso/client-adapter";
import { ChevronsLeftRight } from "lucide-react";
import { type CSSProperties, useState } from "react";
import { useMessages } from "../i18n/messages.ts";
import { useMediaUrl } from "./use-media-url.ts";

type ImageComparisonProps = { canvas: LiveCanvas; before: CanvasNode; after: CanvasNode };

/** Overlays two versions of an image, with a slider that sets the split position. */
export function ImageComparison({ canvas, before, after }: ImageComparisonProps) {
  const messages = useMessages();
  const [splitPercent, setSplitPercent] = useState(50);
  const mediaBySide = {
    after: useMediaUrl(canvas, after, 2048),
    before: useMediaUrl(canvas, before, 2048),
  };
  return (
    <div
      className="image-comparison"
      style={{ "--split-position": `${splitPercent}%` } as CSSProperties}
    >
      {(["after", "before"] as const).map((side) => {
        const { url, retryLoad } = mediaBySide[side];
        return (
          <figure key={side} className={`comparison-${side}`}>
            {url && <img src={url} alt={messages[side]} onError={retryLoad} />}
            {url === null && <div className="placeholder">{messages.mediaLoadError}</div>}
            <figcaption>{messages[side]}</figcaption>
          </figure>
        );
      })}
      <input
        type="range"
        aria-label={messages.compare}
        value={splitPercent}
        onChange={({ target }) => setSplitPercent(target.valueAsNumber)}
      />
      <i>
        <ChevronsLeftRight />
      </i>
    </div>
  );
}
