let planCount = 0;

export const buildImageNode = (id, x = 0, y = 0, data = {}) => ({
  id,
  type: "image",
  position: { x, y },
  size: { width: 400, height: 300 },
  data: { title: id, url: `https://example.com/${id}.png`, ...data },
});

export const buildTextNode = (id, content, x = 0, y = 0) => ({
  id,
  type: "text",
  position: { x, y },
  size: { width: 280, height: 120 },
  data: { text: content },
});

export const buildSlotNode = (id, x = 0, y = 0, data = {}) => ({
  id,
  type: "agent-slot",
  position: { x, y },
  size: { width: 400, height: 400 },
  data: { slotType: "image", status: "empty", filledNodeIds: [], ...data },
});

export const buildMediaItem = (mediaItemId, overrides = {}) => ({
  mediaItemId,
  type: "image",
  url: `https://example.com/${mediaItemId}.png`,
  ...overrides,
});

/** Builds a plan with a unique `operationId`. */
export const buildPlan = (operation, fields = {}) => ({
  version: 1,
  operationId: `op_${++planCount}`,
  operation,
  ...fields,
});

export const buildStarterCanvas = () => ({
  nodes: [
    buildImageNode("hero"),
    buildSlotNode("frame", 0, 1000),
    buildTextNode("caption", "Summer sale", 0, 2000),
  ],
  edges: [],
});

/** Builds `count` image nodes in a grid with 100 columns. */
export const buildImageGrid = (count) =>
  Array.from({ length: count }, (_, i) =>
    buildImageNode(`n${i}`, (i % 100) * 500, Math.floor(i / 100) * 400),
  );

/** A node of a React Flow app. `bounds` is relative to the parent, if `fields` names one. */
export const buildFlowNode = (id, type, [x, y, width = 100, height = 50], fields = {}) => ({
  id,
  type,
  position: { x, y },
  size: { width, height },
  data: {},
  ...fields,
});

/** In canvas coordinates, `child` is at 1020,540, `loose` at 1200,540 and `outside` at 0,0. */
export const buildSubFlowCanvas = () => ({
  nodes: [
    buildFlowNode("group", "group", [1000, 500, 400, 300], { data: { title: "Stage" } }),
    buildFlowNode("child", "default", [20, 40], { parentId: "group", extent: "parent" }),
    buildFlowNode("loose", "default", [1200, 540]),
    buildFlowNode("outside", "default", [0, 0]),
  ],
  edges: [{ id: "link", source: "child", target: "loose" }],
});
