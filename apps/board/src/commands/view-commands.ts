import type { ViewPlanInput } from "@gesso/client-adapter";
import { Hand, Maximize, Minus, MousePointer2, Plus, ScanSearch } from "lucide-react";
import { getMessages } from "../i18n/messages.ts";
import type { Board, UiState } from "../state/board.ts";
import type { MenuItem } from "../ui/menu.tsx";

export function createViewCommands(board: Board) {
  const messages = getMessages();
  const { canvas, ui } = board;
  const createViewAction = (plan: ViewPlanInput) => () => canvas.view.run(plan);
  const createToolToggle = (toolName: UiState["tool"]) => ({
    checked: ui.getState().tool === toolName,
    run: () => ui.setState({ tool: toolName }),
  });
  return {
    selectTool: {
      label: messages.selectTool,
      icon: MousePointer2,
      keys: ["V"],
      ...createToolToggle("select"),
    },
    handTool: { label: messages.handTool, icon: Hand, keys: ["H"], ...createToolToggle("hand") },
    zoomIn: {
      label: messages.zoomIn,
      icon: Plus,
      keys: ["+", "=", "Mod+=", "Mod++"],
      run: createViewAction({ operation: "zoom_in" }),
    },
    zoomOut: {
      label: messages.zoomOut,
      icon: Minus,
      keys: ["-", "Mod+-"],
      run: createViewAction({ operation: "zoom_out" }),
    },
    resetZoom: {
      label: messages.actualSize,
      keys: ["Shift+0", "Mod+0"],
      run: createViewAction({ operation: "zoom_to", zoom: 1 }),
    },
    fitAll: {
      label: messages.fitAll,
      icon: Maximize,
      keys: ["Shift+1"],
      run: createViewAction({ operation: "fit_all" }),
    },
    fitSelection: {
      label: messages.fitSelection,
      icon: ScanSearch,
      keys: ["Shift+2"],
      disabled: !canvas.selection.get().length,
      run: createViewAction({ operation: "focus_selection" }),
    },
    focusChat: {
      label: messages.askAgent,
      keys: ["/"],
      run: () => ui.setState({ panel: "chat", focusRequest: "message" }),
    },
  } satisfies Record<string, MenuItem>;
}
