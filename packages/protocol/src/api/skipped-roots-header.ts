import type { SkippedRoots } from "@gesso/canvas-doc";

/** The `skippedRoots` of a response that is a file, as JSON. */
export const SKIPPED_ROOTS_HEADER = "Gesso-Skipped-Roots";

/** Escapes every character outside printable ASCII, which a header value cannot contain. */
export function formatSkippedRootsHeader(skippedRoots: SkippedRoots): string {
  return JSON.stringify(skippedRoots).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function parseSkippedRootsHeader(headers: Headers): SkippedRoots | undefined {
  const value = headers.get(SKIPPED_ROOTS_HEADER);
  return value ? JSON.parse(value) : undefined;
}
