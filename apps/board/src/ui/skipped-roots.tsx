import type { SkippedRoots } from "@gesso/canvas-doc";
import { getMessages } from "../i18n/messages.ts";
import { openDialog } from "./dialog.tsx";

/** Lists the custom roots that an export or a restore skipped. Does nothing if there are none. */
export async function showSkippedRoots(
  skippedRoots: SkippedRoots | undefined,
  title: string,
): Promise<void> {
  if (!skippedRoots) return;
  await openDialog(
    title,
    <div className="stack">
      <p>{getMessages().skippedRootsText(skippedRoots.count)}</p>
      <ul className="bullet-list">
        {[...new Set(skippedRoots.names)].map((name) => (
          <li key={name}>{name}</li>
        ))}
      </ul>
    </div>,
  );
}
