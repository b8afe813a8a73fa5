import type {
  CanvasApprovalPart,
  CanvasClarificationPart,
  ChatPart,
  RunState,
} from "@gesso/protocol";

/** A text block, tool call, operation result or approval in the agent's response. */
export type TurnItem = { id: string } & (
  | { kind: "text"; text: string }
  | { kind: "step"; tool: string; state: "running" | "done" | "failed" }
  | { kind: "result"; nodeIds: string[] }
  | { kind: "approval"; state: CanvasApprovalPart["state"] }
);

/** A user message and the response received so far. It is JSON-serializable. */
export interface Turn {
  id: string;
  message: string;
  selectedNodeIds: string[];
  state: RunState;
  /** True while the response is streaming. */
  open: boolean;
  items: TurnItem[];
  question?: CanvasClarificationPart;
  error?: string;
}

/** Returns `turn` with the streamed `part` applied. Does not mutate `turn`. */
export function applyChatPart(turn: Turn, part: ChatPart): Turn {
  const findItem = <Kind extends TurnItem["kind"]>(kind: Kind, id: string) =>
    turn.items.find(
      (item): item is TurnItem & { kind: Kind } => item.kind === kind && item.id === id,
    );
  const upsertItem = (item: TurnItem): Turn => {
    const index = turn.items.indexOf(findItem(item.kind, item.id) as TurnItem);
    return { ...turn, items: index < 0 ? [...turn.items, item] : turn.items.with(index, item) };
  };
  switch (part.type) {
    case "text-delta":
      return upsertItem({
        kind: "text",
        id: part.id,
        text: (findItem("text", part.id)?.text ?? "") + part.delta,
      });
    case "tool-input-start":
    case "tool-input-available":
      return upsertItem({
        kind: "step",
        id: part.toolCallId,
        tool: part.toolName,
        state: "running",
      });
    case "tool-input-error":
    case "tool-output-error":
    case "tool-output-available": {
      const step = findItem("step", part.toolCallId);
      const state = part.type === "tool-output-available" ? "done" : "failed";
      return step ? upsertItem({ ...step, state }) : turn;
    }
    case "data-canvasOperation": {
      const { createdNodeIds, updatedNodeIds } = part.data;
      const nodeIds = createdNodeIds.length ? createdNodeIds : updatedNodeIds;
      return upsertItem({ kind: "result", id: part.id, nodeIds });
    }
    case "data-canvasApproval":
      return upsertItem({ kind: "approval", id: part.id, state: part.data.state });
    case "data-canvasClarification":
      return { ...turn, question: part.data };
    case "data-canvasRun":
      return { ...turn, state: part.data.state };
    case "error":
      return { ...turn, error: part.errorText };
    default:
      return turn;
  }
}
