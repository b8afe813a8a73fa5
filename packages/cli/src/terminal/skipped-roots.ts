import type { SkippedRoots } from "@gesso/canvas-doc";
import { formatCount, printDiagnostic } from "./output.ts";

/** Prints a warning if `skippedRoots` is set. */
export function printSkippedRoots(
  skippedRoots: SkippedRoots | undefined,
  action: "export" | "import",
): void {
  if (!skippedRoots) return;
  const { count, names } = skippedRoots;
  const list = names.map((name) => JSON.stringify(name)).join(", ");
  const overflow = count > names.length ? ` and ${count - names.length} more` : "";
  printDiagnostic(
    `warning: the ${action} skips ${formatCount(count, "custom Yjs root")} of the canvas: ${list}${overflow}.`,
  );
}
