import type { CanvasSummary, GessoClient } from "@gesso/client-adapter";
import { Ellipsis } from "lucide-react";
import { useCallback, useEffect, useMemo } from "react";
import { formatTimestamp, useMessages } from "../i18n/messages.ts";
import { createBoardUrl } from "../state/session.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { openMenuBelow } from "../ui/menu.tsx";
import { useAsyncData } from "../ui/use-async-data.ts";
import { createCanvasMenu } from "./canvas-menu.tsx";

type CanvasCardProps = { client: GessoClient; canvas: CanvasSummary; onChange(): void };

export function CanvasCard({ client, canvas, onChange }: CanvasCardProps) {
  const messages = useMessages();
  const api = useMemo(() => client.canvas(canvas.id), [client, canvas.id]);
  const { value: thumbnailUrl } = useAsyncData(
    useCallback(
      async (signal) =>
        URL.createObjectURL((await api.picture({ maxSize: 640 }, { signal })).image),
      [api],
    ),
  );
  useEffect(() => () => URL.revokeObjectURL(thumbnailUrl ?? ""), [thumbnailUrl]);
  const createMenuGroups = () =>
    createCanvasMenu(api, canvas, { onRenamed: onChange, onDeleted: onChange });
  return (
    <li>
      <a href={createBoardUrl(canvas.id)}>
        <div className="canvas-thumbnail">{thumbnailUrl && <img src={thumbnailUrl} alt="" />}</div>
        <strong>{canvas.title || messages.untitled}</strong>
        <span className="muted">
          {messages.lastEditedLabel(formatTimestamp(canvas.canvasUpdatedAt))}
          {canvas.role && canvas.role !== "owner" && ` · ${messages.roles[canvas.role]}`}
        </span>
      </a>
      <IconButton
        icon={Ellipsis}
        label={messages.more}
        run={(event) => openMenuBelow(event, createMenuGroups())}
      />
    </li>
  );
}
