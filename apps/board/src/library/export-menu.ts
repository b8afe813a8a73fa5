import type { CanvasClient, LiveCanvas } from "@gesso/client-adapter";
import { Download } from "lucide-react";
import { getMessages } from "../i18n/messages.ts";
import { downloadBlob } from "../ui/files.ts";
import type { MenuItem } from "../ui/menu.tsx";
import { showSkippedRoots } from "../ui/skipped-roots.tsx";
import { downloadCanvasFile } from "./export-file.tsx";

export function createExportMenu(
  api: CanvasClient,
  fileStem: string,
  liveCanvas?: LiveCanvas,
): MenuItem[] {
  const downloadImage = async (format: "png" | "svg") => {
    const { image, skippedRoots } = await api.picture({ format });
    downloadBlob(image, `${fileStem}.${format}`);
    await showSkippedRoots(skippedRoots, getMessages().exportSkippedRootsTitle);
  };
  const createExportItem = (label: string, run: () => Promise<void>): MenuItem => ({
    label: getMessages().exportAs(label),
    icon: Download,
    run,
  });
  return [
    createExportItem("PNG", () => downloadImage("png")),
    createExportItem("SVG", () => downloadImage("svg")),
    createExportItem("JSON Canvas", () =>
      downloadCanvasFile(api, "jsoncanvas", `${fileStem}.canvas`, liveCanvas),
    ),
    createExportItem("canvasData", () =>
      downloadCanvasFile(api, "canvasdata", `${fileStem}.json`, liveCanvas),
    ),
  ];
}
