import { useHistory } from "@gesso/client-adapter/react";
import { createAddCommands } from "../commands/add-commands.ts";
import { createEditCommands } from "../commands/edit-commands.ts";
import { createViewCommands } from "../commands/view-commands.ts";
import { useMessages } from "../i18n/messages.ts";
import { useBoard, useCanEdit, useUiState } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";

export function Toolbar() {
  const messages = useMessages();
  const board = useBoard();
  const canEdit = useCanEdit();
  // Subscribe only to re-render: the commands below read the undo history and the tool directly.
  useHistory(board.canvas);
  useUiState(({ tool }) => tool);
  const { selectTool, handTool } = createViewCommands(board);
  const { undo, redo } = createEditCommands(board);
  const editCommandGroups = canEdit ? [Object.values(createAddCommands(board)), [undo, redo]] : [];
  return (
    <div className="toolbar floating" role="toolbar" aria-label={messages.tools}>
      {[[selectTool, handTool], ...editCommandGroups].map((commands) => (
        <div key={commands[0]?.label}>
          {commands.map((command) => (
            <IconButton key={command.label} {...command} />
          ))}
        </div>
      ))}
    </div>
  );
}
