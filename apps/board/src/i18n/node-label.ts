import { type CanvasNode, isSlot, textField } from "@gesso/canvas-doc";
import { findMessage, getMessages } from "./messages.ts";

export const getNodeTypeName = (type: string): string =>
  findMessage(getMessages().nodeTypes, type) ?? type;

/** Returns the key in `node.data` that stores the node's title. */
export const getTitleKey = (node: CanvasNode): string => (isSlot(node) ? "label" : "title");

export function getNodeTitleText(node: CanvasNode): string {
  return textField(node.data, getTitleKey(node)) || textField(node.data, "title") || "";
}

/** Returns a non-empty label for `node`: its title, a prefix of its text, or its type name. */
export function getNodeDisplayLabel(node: CanvasNode): string {
  return (
    getNodeTitleText(node) ||
    textField(node.data, "text")?.trim().slice(0, 40) ||
    getNodeTypeName(node.type)
  );
}
