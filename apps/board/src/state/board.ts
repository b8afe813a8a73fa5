import type { CanvasNode, Point } from "@gesso/canvas-doc";
import type { LiveCanvas, LogEntry } from "@gesso/client-adapter";
import { useStatus } from "@gesso/client-adapter/react";
import { createContext, useContext } from "react";
import { createStore, useStore } from "zustand";
import { createPersistedConversation } from "./conversation.ts";
import { createScene } from "./scene.ts";

type PanelName = "chat" | "details" | "history";
export type AnnotationTool = "text-note" | "box" | "arrow-note";
/** `center` is in canvas coordinates, and `progress` ranges from 0 to 1. */
export type PendingUpload = { file: File; center: Point; progress: number; cancel(): void };

/** UI state that is local to this tab. State that peers can observe belongs in `LiveCanvas`. */
export interface UiState {
  tool: "select" | "hand";
  panel?: PanelName;
  /**
   * The unsent chat message. Stored here so that commands can set it while the chat is unmounted.
   */
  chatDraft: string;
  /** The side panel field to focus once it is mounted. Cleared by `useFocusRequest`. */
  focusRequest?: "message" | "note";
  /** The node whose title, text or annotations are being edited. */
  editTarget?: { nodeId: string; mode: "title" | "text" | AnnotationTool };
  /** True during a move, resize or box selection. */
  isGestureActive: boolean;
  uploads: PendingUpload[];
  /** The log event whose revision is rendered read-only instead of the live canvas. */
  previewedEvent?: LogEntry;
}

export type Board = ReturnType<typeof createBoard>;

/** Creates the state of one open canvas. `getNodeLabel` returns a node's accessible name. */
export function createBoard(canvas: LiveCanvas, getNodeLabel: (node: CanvasNode) => string) {
  const ui = createStore<UiState>(() => ({
    tool: "select",
    panel: innerWidth >= 1000 ? "chat" : undefined,
    chatDraft: "",
    isGestureActive: false,
    uploads: [],
  }));
  return {
    canvas,
    ui,
    scene: createScene(canvas, getNodeLabel),
    chat: createPersistedConversation(canvas),
    /** Pointer position in canvas coordinates, or undefined while outside the viewport. */
    pointer: { position: undefined as Point | undefined },
    canEdit: (): boolean => canvas.status.get().canWrite && !ui.getState().previewedEvent,
  };
}

export const BoardContext = createContext<Board | undefined>(undefined);
export const useBoard = (): Board => useContext(BoardContext) as Board;

export function useUiState<T>(selector: (state: UiState) => T): T {
  return useStore(useBoard().ui, selector);
}

export function useCanEdit(): boolean {
  const isPreviewing = useUiState((state) => !!state.previewedEvent);
  return useStatus(useBoard().canvas).canWrite && !isPreviewing;
}
