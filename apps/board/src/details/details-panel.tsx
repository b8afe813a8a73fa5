import { getNodeMetadata, textField } from "@gesso/canvas-doc";
import { useNode, useSelection } from "@gesso/client-adapter/react";
import { MousePointerClick } from "lucide-react";
import { useMessages } from "../i18n/messages.ts";
import { getNodeDisplayLabel, getNodeTypeName } from "../i18n/node-label.ts";
import { useBoard } from "../state/board.ts";
import { Notice } from "../ui/notice.tsx";
import { LineageList } from "./lineage-list.tsx";
import { NoteField } from "./note-field.tsx";

export function DetailsPanel() {
  const messages = useMessages();
  const { canvas } = useBoard();
  const [id = "", secondId] = useSelection(canvas);
  const node = useNode(canvas, id);
  if (!node || secondId)
    return (
      <Notice
        icon={MousePointerClick}
        title={messages.emptyDetailsTitle}
        text={messages.emptyDetailsText}
      />
    );
  const metadataRows = (["prompt", "model"] as const).map((key) => [
    messages[key],
    textField(getNodeMetadata(node), key),
  ]);
  return (
    <div className="details-panel" key={id}>
      <div>
        <h3>{getNodeDisplayLabel(node)}</h3>
        <span className="muted">
          {getNodeTypeName(node.type)} · {Math.round(node.size.width)} ×{" "}
          {Math.round(node.size.height)}
        </span>
      </div>
      <NoteField id={id} />
      {metadataRows.map(
        ([name, value]) =>
          value && (
            <section key={name}>
              <h4>{name}</h4>
              <p>{value}</p>
            </section>
          ),
      )}
      <LineageList id={id} />
    </div>
  );
}
