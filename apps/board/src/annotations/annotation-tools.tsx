import { MoveUpRight, Square, Type } from "lucide-react";
import { createNodeCommands } from "../commands/node-commands.tsx";
import { useMessages } from "../i18n/messages.ts";
import { useBoard, useUiState } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";

const TOOL_BUTTONS = [
  ["box", Square],
  ["arrow-note", MoveUpRight],
  ["text-note", Type],
] as const;

export function AnnotationTools() {
  const messages = useMessages();
  const board = useBoard();
  const editTarget = useUiState((state) => state.editTarget);
  const { ui } = board;
  if (!editTarget) return null;
  return (
    <>
      {TOOL_BUTTONS.map(([mode, icon]) => (
        <IconButton
          key={mode}
          icon={icon}
          label={messages.annotationTools[mode]}
          checked={editTarget.mode === mode}
          run={() => ui.setState({ editTarget: { ...editTarget, mode } })}
        />
      ))}
      <IconButton showLabel {...createNodeCommands(board).editByAnnotations} />
      <IconButton
        showLabel
        label={messages.done}
        run={() => ui.setState({ editTarget: undefined })}
      />
    </>
  );
}
