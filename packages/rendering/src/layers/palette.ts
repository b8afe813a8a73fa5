import { toCssColor } from "@gesso/canvas-doc";

export const PALETTE = {
  background: "#f6f6f4",
  card: "#ffffff",
  border: "#d2d4d9",
  placeholder: "#e7e9ed",
  text: "#1f2430",
  mutedText: "#667085",
  line: "#8b93a3",
  revision: "#7c5cd6",
  annotation: "#e5383b",
  video: "#262b36",
};

export const COLOR_BY_SLOT_STATUS = {
  empty: "#4c7fe0",
  generating: "#d98a00",
  completed: "#2f9e63",
  failed: "#d93636",
};

/** Accepts only a preset, a hex value or a color name, so `url(...)` cannot reach the SVG. */
export function toSafeColor(value: unknown): string | undefined {
  return (
    toCssColor(value) ??
    (typeof value === "string" && COLOR_NAME_PATTERN.test(value) ? value : undefined)
  );
}

const COLOR_NAME_PATTERN =
  /^(red|orange|yellow|green|cyan|blue|violet|purple|pink|gr[ae]y|black|white)$/;
