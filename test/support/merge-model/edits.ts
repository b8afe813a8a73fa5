import * as prng from "lib0/prng";
import { ANNOTATION_ID_PREFIX } from "./cells.ts";

/** These nodes are never deleted, so an edge or a child is never hidden by a deletion. */
const PERMANENT_NODE_IDS = ["full", "sparse"];
const GROUP_IDS = ["group1", "group2"];
const MAX_NODE_COUNT = 6;

/** Creates a seeded source of choices and of values that are unique within a run. */
export function createGenerator(seed) {
  const random = prng.create(seed);
  let valueCount = 0;
  const generator = {
    pickItem: (items) => (items.length ? prng.oneOf(random, items) : undefined),
    pickInteger: (min, max) => prng.int32(random, min, max),
    testChance: (probability) => prng.real53(random) < probability,
    createNumber: () => ++valueCount,
    createString: (prefix) => `${prefix}${++valueCount}`,
    /** A Han character is a word of its own, so every diff of such texts is unambiguous. */
    createCharacter: () => String.fromCodePoint(0x4e00 + ++valueCount),
    createText: (length) => Array.from({ length }, generator.createCharacter).join(""),
    /** Positions are far apart, because `move_nodes` avoids overlaps. */
    createPosition: () => ({ x: ++valueCount * 1000, y: 0 }),
    createItem: () => ({ id: generator.createString("item"), label: "new", weight: 0 }),
  };
  return generator;
}

const buildSparseNode = (id, { createPosition, createText }) => ({
  id,
  type: "text",
  position: createPosition(),
  size: { width: 200, height: 100 },
  data: { text: createText(1), items: [] },
});

function buildFullNode(id, generator) {
  const { createText, createItem } = generator;
  const data = {
    title: id,
    text: createText(6),
    note: createText(4),
    prompt: createText(6),
    params: { steps: 0, cfg: 0, sampler: { eta: 0, seed: null } },
    items: [createItem(), createItem(), createItem()],
    tags: ["first", "second"],
    points: [0, 0],
  };
  return { ...buildSparseNode(id, generator), style: { opacity: 0, zIndex: 0 }, data };
}

const buildEdge = (id) => ({ id, type: "default", source: "full", target: "sparse", label: id });

export const buildInitialCanvas = (generator) => ({
  nodes: [
    ...GROUP_IDS.map((id, index) => ({
      id,
      type: "group",
      position: { x: 0, y: (index + 1) * 10_000 },
      size: { width: 500, height: 500 },
      data: {},
    })),
    buildFullNode("full", generator),
    buildSparseNode("sparse", generator),
    buildFullNode("deletable", generator),
  ],
  edges: [buildEdge("firstEdge"), buildEdge("secondEdge")],
});

/** Removes a random element of `list`. Returns false if it is empty. */
const removeElement = (list, { pickInteger }) =>
  list?.length ? list.splice(pickInteger(0, list.length - 1), 1) : false;

/** Defines an edit of `data[key]`, which an adapter tab writes with `updateData`. */
const defineDataEdit = (key, mutateData) => ({
  topic: key,
  mutate: ({ node, generator }) => mutateData(node.data, generator),
  applyToTab: (tab, { id, data }) => tab.updateData(id, { [key]: data[key] ?? null }),
});

/** Defines an edit that inserts or removes a character at one or two indexes of `data[key]`. */
const defineTextEdit = (key, overrides) => ({
  topic: key,
  mutate({ node, generator }) {
    const characters = [...(node.data[key] ?? "")];
    for (let count = generator.pickInteger(1, 2); count > 0; count--) {
      if (generator.testChance(0.35) && removeElement(characters, generator)) continue;
      characters.splice(
        generator.pickInteger(0, characters.length),
        0,
        generator.createCharacter(),
      );
    }
    node.data[key] = characters.join("");
  },
  applyToTab: (tab, { id, data }) => tab.text(id, key).set(data[key]),
  ...overrides,
});

const getAnnotations = (node) => node.data.metadata?.annotations ?? [];

/**
 * The kinds of edit. `mutate` changes a copy of the author's canvas, and returns false if it is not
 * applicable. A store or an autosaver writes that copy. An adapter tab needs `applyToTab`, and an
 * agent needs `toPlan`. Edits with the same `topic` can conflict.
 */
export const EDIT_KINDS = {
  setNestedKey: defineDataEdit("params", (data, { pickItem, createNumber }) => {
    data.params = { ...data.params, [pickItem(["steps", "cfg"])]: createNumber() };
  }),
  setDeepKey: defineDataEdit("params", (data, { pickItem, createNumber }) => {
    const sampler = { ...data.params?.sampler, [pickItem(["eta", "seed"])]: createNumber() };
    data.params = { ...data.params, sampler };
  }),
  setNestedNull: defineDataEdit("params", (data, { pickItem }) => {
    data.params = { ...data.params, [pickItem(["steps", "cfg"])]: null };
  }),
  removeNestedKey: defineDataEdit("params", ({ params }, { pickItem }) =>
    params ? delete params[pickItem(["steps", "cfg", "sampler"])] : false,
  ),
  removeObject: defineDataEdit("params", (data) => delete data.params),
  setKey: defineDataEdit("error", (data, { createString }) => {
    data.error = createString("error");
  }),
  removeKey: defineDataEdit("error", (data) => delete data.error),
  setNull: { topic: "error", mutate: ({ node }) => Object.assign(node.data, { error: null }) },
  setAtomicArray: defineDataEdit("points", (data, { createNumber }) => {
    data.points = [...(data.points ?? [0]).slice(-2), createNumber()];
  }),
  appendItem: defineDataEdit("items", ({ items }, { createItem }) => items.push(createItem())),
  removeItem: defineDataEdit("items", ({ items }, generator) => removeElement(items, generator)),
  editItem: defineDataEdit("items", ({ items }, { pickItem, createNumber }) =>
    Object.assign(pickItem(items) ?? {}, { [pickItem(["label", "weight"])]: createNumber() }),
  ),
  moveItem: defineDataEdit("items", ({ items }, generator) => {
    const removedItems = removeElement(items, generator) || [];
    items.splice(generator.pickInteger(0, items.length), 0, ...removedItems);
  }),
  addTag: defineDataEdit("tags", (data, { pickItem, createString }) => {
    data.tags = [...new Set([...(data.tags ?? []), pickItem(["shared", createString("tag")])])];
  }),
  removeTag: defineDataEdit("tags", ({ tags }, generator) => removeElement(tags, generator)),
  editText: defineTextEdit("text", {
    toPlan: ({ data }) => ({ operation: "update_text", text: data.text }),
  }),
  editNote: defineTextEdit("note", {
    applyToTab: (tab, { id, data }) => tab.setNote(id, data.note),
    toPlan: ({ data }) => ({ operation: "update_note", note: data.note }),
  }),
  editPrompt: defineTextEdit("prompt", { isNamedText: true }),
  renameNode: {
    topic: "title",
    mutate: ({ node, generator }) =>
      Object.assign(node.data, { title: generator.createString("title") }),
    applyToTab: (tab, { id, data }) => tab.renameNode(id, data.title),
    toPlan: ({ data }) => ({ operation: "rename_node", title: data.title }),
  },
  addAnnotation: {
    topic: "annotations",
    mutate({ node, generator }) {
      const id = generator.createString(ANNOTATION_ID_PREFIX);
      const annotation = { id, sourceNodeId: node.id, type: "text-note", text: id };
      node.data.metadata = { annotations: [...getAnnotations(node), annotation] };
    },
    applyToTab: (tab, node) => tab.annotate(node.id, getAnnotations(node).at(-1)),
    toPlan: (node) => ({ operation: "add_annotation", annotation: getAnnotations(node).at(-1) }),
  },
  setTopLevelKey: {
    topic: "style",
    mutate({ node, generator: { pickItem, createNumber } }) {
      node.style = { ...node.style, [pickItem(["opacity", "zIndex"])]: createNumber() };
    },
  },
  moveNode: {
    topic: "position",
    mutate: ({ node, generator }) => Object.assign(node, { position: generator.createPosition() }),
    applyToTab: (tab, { id, position }) => tab.moveNode(id, position),
    toPlan: ({ id, position, parentId }) =>
      !parentId && { operation: "move_nodes", positions: { [id]: position } },
  },
  setParent: {
    topic: "position",
    mutate({ node, generator }) {
      node.position = generator.createPosition();
      if (node.parentId && generator.testChance(0.6)) delete node.parentId;
      else node.parentId = generator.pickItem(GROUP_IDS);
    },
  },
  createNode: {
    topic: "nodes",
    mutate: ({ canvasData: { nodes }, generator }) =>
      nodes.length < MAX_NODE_COUNT &&
      nodes.push(buildSparseNode(generator.createString("node"), generator)),
    applyToTab: (tab, _, { nodes }) => tab.createNode(nodes.at(-1)),
  },
  deleteNode: {
    topic: "nodes",
    mutate: ({ canvasData: { nodes }, node }) =>
      !PERMANENT_NODE_IDS.includes(node.id) && nodes.splice(nodes.indexOf(node), 1),
    applyToTab: (tab, { id }) => tab.deleteNodes(id),
  },
  labelEdge: {
    topic: "edges",
    mutate: ({ canvasData, generator: { pickItem, createString } }) =>
      Object.assign(pickItem(canvasData.edges) ?? {}, { label: createString("label") }),
  },
  reconnectEdge: {
    topic: "edges",
    mutate({ canvasData, generator: { pickItem, createString } }) {
      const [end, nodeIds] = pickItem([
        ["source", ["full", "group1"]],
        ["target", ["sparse", "group2"]],
      ]);
      const fields = { [end]: pickItem(nodeIds), [`${end}Handle`]: createString("handle") };
      Object.assign(pickItem(canvasData.edges) ?? {}, fields);
    },
  },
  createEdge: {
    topic: "edges",
    mutate: ({ canvasData: { edges }, generator }) =>
      edges.length < 3 && edges.push(buildEdge(generator.createString("edge"))),
  },
  deleteEdge: {
    topic: "edges",
    mutate: ({ canvasData: { edges }, generator }) =>
      edges.length > 1 && removeElement(edges, generator),
  },
};

/** The nodes whose `prompt` is named as a text before the first step. */
export const PROMPT_NODE_IDS = ["full", "deletable"];

/**
 * Applies the edit `name` to a copy of `canvasData`, at the node `nodeId`.
 *
 * @returns The edited `canvasData` and `node`, or undefined if the edit is not applicable.
 */
export function mutateCanvas(canvasData, { name, nodeId }, generator) {
  const copy = structuredClone({ nodes: canvasData.nodes, edges: canvasData.edges });
  const node = copy.nodes.find(({ id }) => id === nodeId);
  const { mutate, isNamedText } = EDIT_KINDS[name];
  if (!node || (isNamedText && !PROMPT_NODE_IDS.includes(nodeId))) return undefined;
  if (mutate({ canvasData: copy, node, generator }) === false) return undefined;
  return { canvasData: copy, node };
}

export const getEditableNodeIds = ({ nodes }) =>
  nodes.map(({ id }) => id).filter((id) => !GROUP_IDS.includes(id));
