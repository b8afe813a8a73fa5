import { X } from "lucide-react";
import { useMessages } from "../i18n/messages.ts";
import { useUiState } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { getOverlayStyle } from "../ui/overlay-style.ts";

export function UploadOverlays() {
  const messages = useMessages();
  return useUiState(({ uploads }) => uploads).map(({ file, center, progress, cancel }) => (
    <div
      key={`${file.name} ${center.x} ${center.y}`}
      className="overlay upload-progress floating nopan"
      style={getOverlayStyle({ x: center.x - 130, y: center.y - 36 })}
    >
      <span>{file.name}</span>
      <IconButton icon={X} label={messages.cancel} run={cancel} />
      <progress value={progress} aria-label={messages.uploadProgressLabel} />
    </div>
  ));
}
