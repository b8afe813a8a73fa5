/** JSON Canvas's preset colors "1" to "6": red, orange, yellow, green, cyan and purple. */
const PRESET_COLORS = ["#e93147", "#ec7500", "#e0ac00", "#08b94e", "#00bfbc", "#7852ee"];

/** Converts `data.color` (a preset "1" to "6", or a hex value) to CSS, or undefined if invalid. */
export function toCssColor(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  if (/^[1-6]$/.test(value)) return PRESET_COLORS[Number(value) - 1];
  return /^#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})$/i.test(value) ? value : undefined;
}
