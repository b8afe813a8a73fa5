const buildJsonCanvasNode = (id, x, fields) => ({
  id,
  x,
  y: -20,
  width: 250,
  height: 60,
  ...fields,
});

/** Builds a JSON Canvas file with every standard field, and some plugin fields. */
export const buildJsonCanvasFile = () => ({
  nodes: [
    buildJsonCanvasNode("zone", -10, {
      type: "group",
      label: "计划",
      background: "bg.png",
      backgroundStyle: "cover",
      collapsed: true,
    }),
    buildJsonCanvasNode("idea", 0, {
      type: "text",
      text: "# Launch\n\n夏季促销 🎉",
      color: "4",
      styleAttributes: { shape: "pill" },
    }),
    buildJsonCanvasNode("brief", 300.5, {
      type: "file",
      file: "notes/Brief.md",
      subpath: "#Goals",
      color: "#AA00ff",
    }),
    buildJsonCanvasNode("logo", 600, { type: "file", file: "art/标志 1.png" }),
    buildJsonCanvasNode("site", 900, { type: "link", url: "https://example.com", color: "teal" }),
    buildJsonCanvasNode("chart", 1200, { type: "plugin-chart", series: [1, null], text: "Sales" }),
    buildJsonCanvasNode("empty", 1500, { type: "text", text: "" }),
  ],
  edges: [
    {
      id: "z",
      fromNode: "idea",
      fromSide: "right",
      fromEnd: "arrow",
      toNode: "brief",
      toSide: "left",
      toEnd: "none",
      color: "1",
      label: "why",
    },
    { id: "a", fromNode: "brief", toNode: "site", styleAttributes: {}, toFloating: false },
  ],
  metadata: { version: "1.0-1.0", frontmatter: { tags: ["plan"] } },
});

export const buildCowartShape = (id, type, x, y, props = {}, overrides = {}) => ({
  id: `shape:${id}`,
  typeName: "shape",
  type,
  x,
  y,
  rotation: 0,
  parentId: "page:one",
  index: "a1",
  meta: {},
  props,
  ...overrides,
});

export const buildRichText = (...lines) => ({
  type: "doc",
  content: lines.map((text) => ({ type: "paragraph", content: [{ type: "text", text }] })),
});

export const buildCowartArrow = (id, x, y, end, text, overrides) =>
  buildCowartShape(
    id,
    "arrow",
    x,
    y,
    { start: { x: 0, y: 0 }, end, color: "red", richText: buildRichText(text) },
    { meta: { cowartAnnotationArrow: true }, ...overrides },
  );

export const buildCowartImage = (id, x, y, overrides, src = `/page-assets/one/${id}.png`) => [
  { id: `asset:${id}`, typeName: "asset", type: "image", props: { name: `${id}.png`, src } },
  buildCowartShape(id, "image", x, y, { w: 400, h: 200, assetId: `asset:${id}` }, overrides),
];

/** Builds a Cowart file (a tldraw store) with one page and `records`. */
export const buildCowartFile = (...records) => ({
  schema: { schemaVersion: 2 },
  store: Object.fromEntries(
    [{ id: "page:one", typeName: "page", index: "a1" }, ...records.flat()].map((record) => [
      record.id,
      record,
    ]),
  ),
});
