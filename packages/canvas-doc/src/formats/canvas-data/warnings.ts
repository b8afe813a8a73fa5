import type { CanvasData } from "../../canvas-data/canvas-data.ts";
import { type CanvasNode, isKnownNodeType } from "../../values/node.ts";
import {
  createImportWarning,
  createUnknownTypeWarning,
  type ImportWarning,
} from "../imported-canvas.ts";

/** Returns warnings for content that will render differently than in the source application. */
export function collectCanvasDataWarnings(canvasData: CanvasData): ImportWarning[] {
  return [
    ...findUnknownTypes(canvasData),
    ...findHostConventions(canvasData),
    ...findDanglingEdges(canvasData),
  ];
}

/** Reports each type once, because a host's custom type may be on every node. */
function findUnknownTypes({ nodes }: CanvasData): ImportWarning[] {
  const warnings = new Map<string, ImportWarning>();
  for (const [index, { type }] of nodes.entries()) {
    if (isKnownNodeType(type) || warnings.has(type)) continue;
    warnings.set(type, createUnknownTypeWarning(index, type));
  }
  return [...warnings.values()];
}

const HOST_CONVENTION_CHECKS: [
  predicate: (node: CanvasNode) => unknown,
  field: string[],
  problem: string,
][] = [
  [
    ({ type, data }) => (type === "image" || type === "video") && !data.url,
    ["data", "url"],
    "is missing, so the node renders as blank: if your app stores the URL in another field, pass a mapping",
  ],
];

/** Reports each check once, at the first node that matches its predicate. */
function findHostConventions({ nodes }: CanvasData): ImportWarning[] {
  return HOST_CONVENTION_CHECKS.flatMap(([predicate, field, problem]) => {
    const index = nodes.findIndex(predicate);
    return index < 0 ? [] : createImportWarning(["nodes", index, ...field], problem);
  });
}

function findDanglingEdges({ nodes, edges }: CanvasData): ImportWarning[] {
  const nodeIds = new Set(nodes.map(({ id }) => id));
  return edges.flatMap(({ source, target }, index) => {
    const missingId = [source, target].find((id) => !nodeIds.has(id));
    return missingId
      ? createImportWarning(
          ["edges", index],
          `refers to node "${missingId}", which is not in the file, so it will be hidden`,
        )
      : [];
  });
}
