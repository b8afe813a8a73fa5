import { getNodeRect } from "@gesso/canvas-doc";
import { type NodePreview, previewChanges } from "@gesso/client-adapter";
import { useApprovals } from "@gesso/client-adapter/react";
import { useMessages } from "../i18n/messages.ts";
import { getNodeDisplayLabel } from "../i18n/node-label.ts";
import { useMediaUrl } from "../media/use-media-url.ts";
import { useBoard, useUiState } from "../state/board.ts";
import { getOverlayStyle } from "../ui/overlay-style.ts";

/** Renders the changes of pending approvals as overlays at their target positions. */
export function ApprovalPreviews() {
  const { canvas } = useBoard();
  const approvals = useApprovals(canvas);
  if (useUiState(({ previewedEvent }) => previewedEvent)) return null;
  return approvals.flatMap(({ id, changes }) =>
    previewChanges(canvas.model, changes).map((preview) => (
      <ChangePreview key={id + preview.node.id} preview={preview} />
    )),
  );
}

function ChangePreview({ preview: { node, effect, rect, fields } }: { preview: NodePreview }) {
  const messages = useMessages();
  const { canvas } = useBoard();
  const data =
    effect === "add" || effect === "move"
      ? node.data
      : { url: fields["data.url"], text: fields["data.text"] };
  const { url, retryLoad } = useMediaUrl(canvas, { data }, 1024);
  return (
    <>
      {effect === "move" && (
        <div className="overlay move-source" style={getOverlayStyle(getNodeRect(node))} />
      )}
      <div className="overlay change-preview" data-effect={effect} style={getOverlayStyle(rect)}>
        {url && <img src={url} alt="" onError={retryLoad} />}
        {typeof data.text === "string" && <p>{data.text}</p>}
        <span className="overlay-label">
          <b>
            {messages.effects[effect]}
            {effect === "move" && `: ${getNodeDisplayLabel(node)}`}
          </b>
        </span>
      </div>
    </>
  );
}
