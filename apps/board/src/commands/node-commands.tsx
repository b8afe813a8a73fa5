import { getAnnotations, isSlot, readSlot, textField } from "@gesso/canvas-doc";
import { getPreviousRevisionId } from "@gesso/ops";
import { parseAssetPath } from "@gesso/protocol";
import {
  Columns2,
  Download,
  GitBranch,
  MessageSquarePlus,
  Pencil,
  Sparkles,
  StickyNote,
  TextCursor,
} from "lucide-react";
import { getMessages } from "../i18n/messages.ts";
import { getNodeDisplayLabel } from "../i18n/node-label.ts";
import { ImageComparison } from "../media/image-comparison.tsx";
import type { Board, UiState } from "../state/board.ts";
import { openDialog } from "../ui/dialog.tsx";
import type { MenuItem } from "../ui/menu.tsx";

/** Returns the single-node commands. All are disabled unless exactly one node is selected. */
export function createNodeCommands(board: Board) {
  const messages = getMessages();
  const { canvas, ui } = board;
  const [id = "", secondId] = canvas.selection.get();
  const node = secondId || ui.getState().previewedEvent ? undefined : canvas.node(id);
  const editableNode = board.canEdit() ? node : undefined;
  const imageNode = editableNode?.type === "image" ? editableNode : undefined;
  const slot =
    editableNode && isSlot(editableNode) ? readSlot(editableNode, Date.now()) : undefined;
  const previousVersion = node && canvas.node(getPreviousRevisionId(canvas.model, id) ?? "");
  const url = textField(node?.data, "url") ?? "";
  const assetReference = parseAssetPath(url);

  const createEditAction = (mode: NonNullable<UiState["editTarget"]>["mode"]) => () =>
    ui.setState({ editTarget: { nodeId: id, mode } });
  const createPromptAction = (chatDraft: string) => () =>
    ui.setState({ panel: "chat", chatDraft, focusRequest: "message", editTarget: undefined });
  const createSlotOption = (
    label: string,
    key: "slotType" | "fillPolicy",
    value: string,
  ): MenuItem => ({
    label,
    checked: slot?.[key] === value,
    disabled: !slot,
    run: () => canvas.updateData(id, { [key]: value }),
  });
  function startAnnotating(): void {
    createEditAction("box")();
    if (imageNode && imageNode.size.width * canvas.view.get().zoom < 300)
      canvas.view.run({ operation: "focus_node", nodeIds: [id], padding: 140 });
  }
  async function downloadAsset(): Promise<void> {
    const extension = assetReference?.assetId.replace(/^\w+/, "") ?? "";
    const name = node ? getNodeDisplayLabel(node) : "";
    const href = await canvas.api.assetUrl(url, {
      download: name.endsWith(extension) ? name : name + extension,
    });
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  }
  const openComparison = () =>
    node &&
    previousVersion &&
    openDialog(
      messages.compare,
      <ImageComparison canvas={canvas} before={previousVersion} after={node} />,
      true,
    );

  return {
    fillSlot: {
      label: messages.fillSlot,
      icon: Sparkles,
      disabled: !slot,
      run: createPromptAction(
        slot?.slotType === "video" ? messages.prompts.fillVideo : messages.prompts.fillImage,
      ),
    },
    setImageSlot: createSlotOption(messages.imageSlot, "slotType", "image"),
    setVideoSlot: createSlotOption(messages.videoSlot, "slotType", "video"),
    keepVersions: createSlotOption(messages.keepVersions, "fillPolicy", "append-version"),
    allowReplacing: createSlotOption(messages.allowReplacing, "fillPolicy", "replace-existing"),
    addAnnotation: {
      label: messages.annotate,
      icon: MessageSquarePlus,
      keys: ["A"],
      disabled: !imageNode,
      run: startAnnotating,
    },
    editByAnnotations: {
      label: messages.editByAnnotations,
      icon: Sparkles,
      disabled: !imageNode || !getAnnotations(imageNode).length,
      run: createPromptAction(messages.prompts.editByAnnotations),
    },
    compareVersions: {
      label: messages.compare,
      icon: Columns2,
      keys: ["C"],
      disabled: node?.type !== "image" || previousVersion?.type !== "image",
      run: openComparison,
    },
    editText: {
      label: messages.editText,
      icon: TextCursor,
      keys: ["Enter"],
      disabled: editableNode?.type !== "text",
      run: createEditAction("text"),
    },
    rename: {
      label: messages.rename,
      icon: Pencil,
      keys: ["F2"],
      disabled: !editableNode,
      run: createEditAction("title"),
    },
    editNote: {
      label: messages.note,
      icon: StickyNote,
      keys: ["N"],
      disabled: !editableNode,
      run: () => ui.setState({ panel: "details", focusRequest: "note" }),
    },
    showLineage: {
      label: messages.lineage,
      icon: GitBranch,
      disabled: !node,
      run: () => ui.setState({ panel: "details" }),
    },
    download: {
      label: messages.download,
      icon: Download,
      disabled: !assetReference,
      run: downloadAsset,
    },
  } satisfies Record<string, MenuItem>;
}
