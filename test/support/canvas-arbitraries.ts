import * as fc from "fast-check";

// The pools are small, so that two independent canvases share many of their paths.

const record = (model, requiredKeys) => fc.record(model, { noNullPrototype: true, requiredKeys });
const dictionary = (keys, values) =>
  fc.dictionary(keys, values, { maxKeys: 3, noNullPrototype: true });
const uniqueById = (item) => fc.uniqueArray(item, { maxLength: 3, selector: ({ id }) => id });

/** Keys that need escaping, or that look like the document's own markers. */
const SPECIAL_KEYS = ["", "a.b", "a/b", "%@x", "%2E", "%order", "%=", "%tombstone", "deleted"];
const keyArbitrary = fc.oneof(
  { arbitrary: fc.constantFrom("k", "x"), weight: 3 },
  fc.constantFrom(...SPECIAL_KEYS, "$gesso", "value", "constructor", "0"),
);
const itemKeyArbitrary = fc.oneof(keyArbitrary, fc.constantFrom("y", "z", "L".repeat(300)));
const textArbitrary = fc.constantFrom("", "one", "one two", "two one three", "🙂 白底", "🙃 白");
const pointArbitrary = record({ x: fc.nat(2), y: fc.nat(2) });

const { value: valueArbitrary } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 1, true, false, "", "x"),
    { arbitrary: dictionary(keyArbitrary, tie("value")), weight: 2 },
    uniqueById(tie("item")),
    fc.uniqueArray(itemKeyArbitrary, { maxLength: 4 }),
    fc.array(fc.oneof(fc.constantFrom("x", "k", 1, null), tie("item")), { maxLength: 3 }),
  ),
  item: fc
    .tuple(itemKeyArbitrary, dictionary(keyArbitrary, tie("value")))
    .map(([id, fields]) => ({ ...fields, id })),
}));
const fieldsArbitrary = dictionary(keyArbitrary, valueArbitrary);
const withOtherFields = (arbitrary) =>
  fc.tuple(fieldsArbitrary, arbitrary).map(([fields, value]) => ({ ...fields, ...value }));
const orAnyValue = (arbitrary) => fc.oneof({ arbitrary, weight: 4 }, valueArbitrary);

const annotationArbitrary = record(
  { id: fc.constantFrom("p", "q", "a/b.c", "note"), text: textArbitrary, bounds: pointArbitrary },
  ["id"],
);
const dataArbitrary = record(
  {
    text: orAnyValue(textArbitrary),
    note: orAnyValue(textArbitrary),
    metadata: orAnyValue(
      record({ annotations: orAnyValue(uniqueById(annotationArbitrary)), k: fc.nat(1) }, []),
    ),
  },
  [],
);
const nodeIdArbitrary = fc.constantFrom("a", "b", "c/d.e");
const nodeArbitrary = record(
  {
    id: nodeIdArbitrary,
    type: fc.constantFrom("text", "custom"),
    position: pointArbitrary,
    size: record({ width: fc.nat(1), height: fc.nat(1) }),
    data: withOtherFields(dataArbitrary),
    parentId: nodeIdArbitrary,
    width: fc.constant(0),
  },
  ["id", "type", "position", "size", "data"],
);
const edgeArbitrary = record(
  {
    id: fc.constantFrom("e", "f", "a"),
    source: nodeIdArbitrary,
    target: nodeIdArbitrary,
    sourceHandle: fc.constantFrom(null, "out"),
    data: fieldsArbitrary,
  },
  ["id", "source", "target"],
);

/** Makes the values agree that the engine derives from one another. */
function toConsistentNode(input, earlierNodes) {
  const node = structuredClone(input);
  if (!earlierNodes.some(({ id }) => id === node.parentId)) delete node.parentId;
  if ("width" in node) node.width = node.size.width;
  const { note, metadata } = node.data;
  if (typeof note === "string" && Array.isArray(metadata?.annotations)) {
    metadata.annotations = metadata.annotations.map((item) =>
      item?.id === "note" ? { ...item, id: `note:${node.id}`, text: note } : item,
    );
  }
  return node;
}

/** A valid canvas with values of every shape. */
export const irregularCanvasArbitrary = fc
  .tuple(uniqueById(withOtherFields(nodeArbitrary)), uniqueById(withOtherFields(edgeArbitrary)))
  .map(([nodes, edges]) => ({
    nodes: nodes.map((node, index) => toConsistentNode(node, nodes.slice(0, index))),
    edges: edges.filter(({ source, target }) =>
      [source, target].every((id) => nodes.some((node) => node.id === id)),
    ),
  }));
