import {
  type CanvasNode,
  type CanvasView,
  type Change,
  type FieldChange,
  GeometryPreview,
  getAbsolutePosition,
  getOwnProperty,
  includeDescendants,
  isEqualJson,
  type Json,
  type Point,
  parseFieldPath,
  textField,
  toJsonObject,
} from "@gesso/canvas-doc";

const MAX_LINES = 25;
const MAX_EDGE_EDITS = 5;
const MAX_QUOTE_LENGTH = 120;
const OMITTED_FIELDS = new Set(["data.leaseExpiresAt", "data.metadata.mediaItemId"]);

/**
 * Describes `changes` for an approver, one line each. Destructive changes come first and those past
 * `MAX_LINES` are only counted, so that a long batch cannot hide a deletion.
 */
export function summarizeChanges(canvas: CanvasView, changes: readonly Change[]): string {
  const addedNodesById = new Map(
    changes.flatMap((change) =>
      change.kind === "node" && change.after ? [[change.id, change.after]] : [],
    ),
  );
  const formatNodeName = (id: string): string =>
    describeNode(canvas.node(id) ?? addedNodesById.get(id), id);
  const preview = new GeometryPreview(canvas, changes);
  const describeMove = ({ id, before, after }: FieldChange): string => {
    const nodes = [canvas.node(id), preview.node(id)];
    // The values of a child's change are relative, and an approver sees canvas coordinates.
    const isChild = nodes.some((node) => node?.positionAbsolute);
    const [from, to] = [before, after].map((position, index) => {
      const node = isChild && nodes[index];
      return formatPosition(node ? getAbsolutePosition(node) : position);
    });
    const count = includeDescendants(preview, [id]).length - 1;
    const suffix = count > 0 ? `, with ${count} ${count > 1 ? "nodes" : "node"} in it` : "";
    return `Move ${formatNodeName(id)} from ${from} to ${to}${suffix}.`;
  };
  const sortedChanges = changes
    .filter((change) => change.kind !== "field" || !OMITTED_FIELDS.has(change.field))
    .sort((a, b) => getSeverity(b) - getSeverity(a));
  const lines = sortedChanges
    .slice(0, MAX_LINES)
    .map((change) =>
      change.kind === "field" && change.field === "position"
        ? describeMove(change)
        : describeChange(change, formatNodeName),
    );
  const omittedChanges = sortedChanges.slice(MAX_LINES);
  const deletionCount = omittedChanges.filter(
    (change) => change.kind === "node" && !change.after,
  ).length;
  if (omittedChanges.length)
    lines.push(
      `And ${omittedChanges.length} more changes, of which ${deletionCount} delete a node.`,
    );
  return lines.join("\n") || "Change nothing.";
}

function getSeverity(change: Change): number {
  if (change.before === null) return 0;
  if (change.kind === "node") return 3;
  return change.kind === "field" && change.field === "data.url" ? 2 : 1;
}

function describeChange(change: Change, formatNodeName: (id: string) => string): string {
  const verb = !change.before ? "Add" : change.after ? "Replace" : "Delete";
  switch (change.kind) {
    case "node":
      return `${verb} ${formatNodeName(change.id)}.`;
    case "edge": {
      const { source = "", target = "" } = change.before ?? change.after ?? {};
      const link = `the link from ${formatNodeName(source)} to ${formatNodeName(target)}`;
      if (!change.before || !change.after) return `${verb} ${link}.`;
      const [before, after] = [toJsonObject(change.before), toJsonObject(change.after)];
      const edits = Object.keys({ ...before, ...after })
        .map((key) => [key, getOwnProperty(before, key), getOwnProperty(after, key)] as const)
        .filter(([, oldValue, newValue]) => !isEqualJson(oldValue, newValue));
      const descriptions = edits
        .slice(0, MAX_EDGE_EDITS)
        .map(
          ([key, ...values]) => `its ${quoteUnlessIdentifier(key)} ${describeValues(...values)}`,
        );
      if (edits.length > MAX_EDGE_EDITS)
        descriptions.push(`and ${edits.length - MAX_EDGE_EDITS} more`);
      return `Change ${link}: ${descriptions.join(", ")}.`;
    }
    case "annotation":
      return `${verb} the annotation ${quoteValue((change.after ?? change.before)?.text ?? "")} on ${formatNodeName(change.id)}.`;
    case "viewport":
      return `${verb} the default view.`;
    case "extras":
      return `${verb} the fields that came with an imported file.`;
    case "field": {
      const { id, field, nullSide } = change;
      const [before, after] = (["before", "after"] as const).map(
        (side) => change[side] ?? (nullSide === side ? null : undefined),
      );
      const path = parseFieldPath(field.replace(/^data\.(metadata\.)?/, ""));
      const fieldName = field === "data.url" ? "media" : path.map(quoteUnlessIdentifier).join(".");
      return `Change the ${fieldName || '""'} of ${formatNodeName(id)} ${describeValues(before, after)}.`;
    }
  }
}

function describeValues(before: Json | undefined, after: Json | undefined): string {
  return `from ${quoteValue(before)} to ${quoteValue(after)}`;
}

function describeNode(node: CanvasNode | undefined, id: string): string {
  const label = ["title", "label", "text"].map((key) => textField(node?.data, key)).find(Boolean);
  const type = node?.type === "agent-slot" ? "slot" : quoteUnlessIdentifier(node?.type ?? "node");
  return label
    ? `the ${type} ${quoteValue(label)} (${quoteUnlessIdentifier(id)})`
    : `the ${type} ${quoteUnlessIdentifier(id)}`;
}

/** Quotes and escapes untrusted text, so that it cannot forge a line of the summary. */
function quoteValue(value: Json | undefined): string {
  if (value === undefined) return "nothing";
  const text = JSON.stringify(value);
  return text.length > MAX_QUOTE_LENGTH
    ? `${text.slice(0, MAX_QUOTE_LENGTH).toWellFormed()}…"`
    : text;
}

function quoteUnlessIdentifier(text: string): string {
  return /^[\w-]{1,40}$/.test(text) ? text : quoteValue(text);
}

function formatPosition(position: Json): string {
  const { x, y } = position as Point;
  return `(${Math.round(x)}, ${Math.round(y)})`;
}
