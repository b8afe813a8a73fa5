import type { ImportWarning } from "@gesso/canvas-doc";

/** Removes duplicates, which occur because both the CLI and the server parse the canvas. */
export function mergeWarnings(
  localWarnings: ImportWarning[],
  serverWarnings: ImportWarning[],
): ImportWarning[] {
  return [
    ...new Map(
      [...localWarnings, ...serverWarnings].map((warning) => [
        warning.path + warning.message,
        warning,
      ]),
    ).values(),
  ];
}
