export function isCanvasId(id: string): boolean {
  return /^[A-Za-z0-9_][\w.:@~-]{0,127}$/.test(id);
}
