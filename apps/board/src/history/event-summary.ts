import { type CanvasNode, type Change, isObject, textField } from "@gesso/canvas-doc";
import type { LogEntry } from "@gesso/client-adapter";
import { findMessage, getMessages } from "../i18n/messages.ts";
import { getNodeDisplayLabel } from "../i18n/node-label.ts";

const MAX_LISTED_NODES = 3;

/** Returns a localized description of a log event, or undefined if the history omits it. */
export function describeHistoryEvent({ kind, detail }: LogEntry): string | undefined {
  const messages = getMessages();
  const plan = isObject(detail.plan) ? detail.plan : {};
  const operation = textField(plan, "operation") ?? "";
  const action = findMessage(messages.actions, operation) ?? operation;
  switch (kind) {
    case "plan":
      return plan.status === "generating" ? undefined : action;
    case "approval_requested":
    case "plan_refused":
      return `${messages.eventKinds[kind]}: ${action}`;
    case "approval_decided":
      return messages.approvalStates[detail.decision === "approve" ? "approved" : "rejected"];
    case "member":
      return detail.role ? messages.eventKinds.shared : messages.eventKinds.unshared;
    default:
      return findMessage(messages.eventKinds, kind);
  }
}

type NodeLookup = (id: string) => CanvasNode | undefined;

/**
 * Returns the first `MAX_LISTED_NODES` nodes that an event changed, resolved by `findNode` or from
 * the event's recorded changes. An entry is undefined if neither has the node.
 */
export function getChangedNodes(
  { kind, nodeIds, detail }: LogEntry,
  findNode: NodeLookup,
): (CanvasNode | undefined)[] {
  if (kind === "created") return [];
  const changes = (detail.changes ?? []) as Change[];
  function findRecordedNode(id: string): CanvasNode | undefined {
    const change = changes.find((candidate) => candidate.kind === "node" && candidate.id === id);
    return change?.kind === "node" ? (change.before ?? change.after ?? undefined) : undefined;
  }
  return nodeIds.slice(0, MAX_LISTED_NODES).map((id) => findNode(id) ?? findRecordedNode(id));
}

export function getChangedNodeLabels(event: LogEntry, findNode: NodeLookup): string[] {
  return getChangedNodes(event, findNode).flatMap((node) =>
    node ? getNodeDisplayLabel(node) : [],
  );
}
