import type { Rect } from "@gesso/canvas-doc";

type SvgAttributes = Record<string, string | number | undefined>;

export const roundCoordinate = (value: number): number => Math.round(value * 100) / 100;

/** Escapes `text` for XML, and replaces characters that XML forbids with U+FFFD. */
export function escapeXml(text: string): string {
  return text
    .replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * Escapes every attribute value, which prevents injection. `children` is markup, and
 * is not escaped.
 */
export function renderSvgElement(
  name: string,
  attributes: SvgAttributes,
  ...children: string[]
): string {
  let openingTag = `<${name}`;
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    openingTag += ` ${key}="${typeof value === "number" ? roundCoordinate(value) : escapeXml(value)}"`;
  }
  return children.length ? `${openingTag}>${children.join("")}</${name}>` : `${openingTag}/>`;
}

/**
 * Shapes are clipped to this range, because the rasterizer computes every dash, even off screen.
 */
export const MAX_SVG_COORDINATE = 10_000;

export function renderSvgRect({ x, y, width, height }: Rect, attributes: SvgAttributes): string {
  const left = Math.max(x, -MAX_SVG_COORDINATE);
  const top = Math.max(y, -MAX_SVG_COORDINATE);
  const size = {
    width: Math.min(x + width, MAX_SVG_COORDINATE) - left,
    height: Math.min(y + height, MAX_SVG_COORDINATE) - top,
  };
  return renderSvgElement("rect", { x: left, y: top, ...size, ...attributes });
}
