import { type CanvasNode, readSlot } from "@gesso/canvas-doc";
import { CircleAlert, Film, Image, LoaderCircle, Smartphone } from "lucide-react";
import { useMessages } from "../i18n/messages.ts";

const SLOT_TYPE_ICONS = { image: Image, video: Film, "ui-screen": Smartphone };

export function SlotBody({ node }: { node: CanvasNode }) {
  const messages = useMessages();
  const { slotType, status } = readSlot(node, Date.now());
  const Icon = status === "failed" ? CircleAlert : SLOT_TYPE_ICONS[slotType];
  return (
    <div className="node-body slot-body" data-status={status}>
      <div className="placeholder">
        {status === "generating" ? <LoaderCircle className="spinner" /> : <Icon />}
        <strong>{messages.slotTypes[slotType]}</strong>
        {messages.slotStates[status]}
      </div>
    </div>
  );
}
