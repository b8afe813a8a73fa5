import {
  computeBounds,
  getDefaultNodeSize,
  getNodeRect,
  inflateRect,
  lookupExisting,
  type Point,
} from "@gesso/canvas-doc";
import { Clapperboard, Frame, ImagePlus, Link, SquareDashed, Type } from "lucide-react";
import { getMessages } from "../i18n/messages.ts";
import type { Board } from "../state/board.ts";
import { openPromptDialog } from "../ui/dialog.tsx";
import { pickFiles } from "../ui/files.ts";
import type { MenuItem } from "../ui/menu.tsx";
import { addNode } from "./add-node.ts";
import { uploadFiles } from "./uploads.ts";

const GROUP_PADDING = 40;

export function createAddCommands(board: Board, center?: Point) {
  const messages = getMessages();
  const { canvas, ui } = board;
  const disabled = !board.canEdit();
  const createSlotAction = (slotType: string) => () => {
    const size = slotType === "video" ? getDefaultNodeSize("video") : undefined;
    addNode(board, { type: "agent-slot", ...(size && { size }), data: { slotType } }, center);
  };
  function addTextNode(): void {
    ui.setState({ editTarget: { nodeId: addNode(board, { type: "text" }, center), mode: "text" } });
  }
  async function addLinkNode(): Promise<void> {
    const url = await openPromptDialog(messages.addLink, "https://", "", "url");
    if (url) addNode(board, { type: "link", data: { url } }, center);
  }
  function addGroupNode(): void {
    const selectionBounds = computeBounds(
      lookupExisting(canvas.selection.get(), canvas.node).map(getNodeRect),
    );
    const groupBounds = selectionBounds && !center && inflateRect(selectionBounds, GROUP_PADDING);
    const geometry = groupBounds && {
      position: { x: groupBounds.x, y: groupBounds.y },
      size: { width: groupBounds.width, height: groupBounds.height },
    };
    addNode(
      board,
      { type: "group", data: { title: messages.nodeTypes.group }, ...geometry },
      center,
    );
  }
  const addMediaNodes = async () =>
    uploadFiles(board, await pickFiles("image/*,video/*", true), center);
  return {
    addMedia: {
      label: messages.addMedia,
      icon: ImagePlus,
      keys: ["I"],
      disabled,
      run: addMediaNodes,
    },
    addText: { label: messages.addText, icon: Type, keys: ["T"], disabled, run: addTextNode },
    addImageSlot: {
      label: messages.addImageSlot,
      icon: SquareDashed,
      keys: ["S"],
      disabled,
      run: createSlotAction("image"),
    },
    addVideoSlot: {
      label: messages.addVideoSlot,
      icon: Clapperboard,
      keys: ["Shift+S"],
      disabled,
      run: createSlotAction("video"),
    },
    addGroup: {
      label: messages.addGroup,
      icon: Frame,
      keys: ["G", "Mod+G"],
      disabled,
      run: addGroupNode,
    },
    addLink: { label: messages.addLink, icon: Link, keys: ["K"], disabled, run: addLinkNode },
  } satisfies Record<string, MenuItem>;
}
