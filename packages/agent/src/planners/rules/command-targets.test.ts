import { describe, expect, test } from "vitest";
import { gate } from "../../targeting/gate.ts";
import { parseCommand } from "./parse-command.ts";

const createNode = (id, x, y = 0, overrides = {}) => ({
  id,
  type: "image",
  x,
  y,
  width: 100,
  height: 100,
  untrusted: { title: id },
  ...overrides,
});
const [nodeA, nodeB, nodeC] = [createNode("a", 0), createNode("b", 200, 10), createNode("c", 400)];
const nodeBelow = createNode("below", 0, 300);
const annotatedNode = createNode("marked", 600, 0, { annotationCount: 1 });
const slot = createNode("slot", 0, 600, { type: "agent-slot", slot: { filledNodeIds: [] } });
const revision = createNode("revision", 800, 0, { originalId: "a" });

const createScene = ({ selected = [], visible = [nodeA, nodeB, nodeC], ...overrides }) => ({
  ...{ selected, selectedCount: selected.length, visible, moreVisible: false },
  ...{ latest: [], related: [nodeA], ...overrides },
});

// Columns: Chinese message, English message, scene fields, expected result, expected target ids.
const casesByBehavior = {
  proceeds: [
    ["换成白底", "White background", { selected: [nodeA] }, "proceed", "a"],
    [
      "生成一张主图",
      "Generate a hero image",
      { selected: [slot], visible: [slot] },
      "proceed",
      "slot",
    ],
    ["按标注修改", "Edit by the annotations", { selected: [annotatedNode] }, "proceed", "marked"],
    ["再出三版放旁边", "Three more variants", { selected: [nodeA] }, "proceed", "a"],
    ["再出三版", "Three more", { selected: [nodeA, nodeB] }, "proceed", "a,b"],
    [
      "把这些全部换成白底",
      "Give all of these a white background",
      { selected: [nodeA, nodeB] },
      "proceed",
      "a,b",
    ],
    [
      "把这些批量换成白底",
      "Give each of these a white background",
      { selected: [nodeA, nodeB] },
      "proceed",
      "a,b",
    ],
    [
      "把这几张统一成水彩",
      "Unify the style of these",
      { selected: [nodeA, nodeB] },
      "proceed",
      "a,b",
    ],
    ["把这些都删掉", "Delete all of these", { selected: [nodeA, nodeB] }, "proceed", "a,b"],
  ],
  "proceeds with a notice": [
    ["生成一张主图", "Generate a hero image", {}, "free_space", ""],
    ["换成白底", "White background", { visible: [nodeA, slot] }, "only_candidate", "a"],
    [
      "按批注修改",
      "Apply the annotations",
      { visible: [nodeA, annotatedNode] },
      "only_candidate",
      "marked",
    ],
    ["换成白底", "White background", { latest: [revision] }, "previous_result", "revision"],
  ],
  "requests clarification": [
    ["换成白底", "White background", { selected: [nodeA, nodeB] }, "several_targets", "a,b"],
    [
      "替换掉原图",
      "Replace the original",
      { selected: [nodeA, nodeB] },
      "several_to_destroy",
      "a,b",
    ],
    ["覆盖", "Overwrite", { selected: [nodeA, nodeB] }, "several_to_destroy", "a,b"],
    ["删除", "Delete", { selected: [nodeA, nodeB] }, "several_to_destroy", "a,b"],
    ["删除", "Delete", {}, "no_target", ""],
    ["就这个", "This one", { selected: [nodeA] }, "unclear_action", "a"],
    ["开始吧", "Go ahead", { selected: [nodeA] }, "unclear_action", "a"],
    ["改名为 X", "Rename it to X", { latest: [revision] }, "unsure_target", "revision"],
    ["删除最右边那张", "Delete the rightmost one", { moreVisible: true }, "unsure_target", "c"],
    [
      "删除左边那张",
      "Delete the left one",
      { visible: [nodeA, nodeB, nodeBelow] },
      "several_to_destroy",
      "a,below",
    ],
    ["换成白底", "White background", { selected: [slot], visible: [nodeA, slot] }, "no_target", ""],
    ["连接这些", "Link these", { selected: [nodeA, nodeB, nodeC] }, "needs_two", "a,b,c"],
    [
      "把这些都删掉",
      "Delete all of these",
      { selected: [nodeA], selectedCount: 5000 },
      "too_many",
      "a",
    ],
  ],
  "resolves references": [
    ["删除左边那张", "Delete the left one", {}, "proceed", "a"],
    ["删除右边那张", "Delete the right one", {}, "proceed", "c"],
    ["删除右边那张", "Delete the right one", { selected: [nodeA] }, "proceed", "b"],
    ["删除右边那张", "Delete the right one", { selected: [nodeB, nodeA] }, "proceed", "b"],
    [
      "删除第二张",
      "Delete the second one",
      { visible: [nodeBelow, nodeC, nodeB, nodeA] },
      "proceed",
      "b",
    ],
    [
      "删除第4张",
      "Delete the 4th image",
      { visible: [nodeBelow, nodeC, nodeB, nodeA] },
      "proceed",
      "below",
    ],
    ["删除第九张", "Delete the ninth one", {}, "no_target", ""],
    ["删除原图", "Delete the original", { selected: [revision] }, "proceed", "a"],
    [
      "删除刚生成的结果",
      "Delete the latest result",
      { selected: [nodeA], latest: [revision] },
      "proceed",
      "revision",
    ],
    ["删除“b”", 'Delete "b"', { selected: [nodeA] }, "proceed", "b"],
  ],
};

describe.each(Object.entries(casesByBehavior))("gate %s", (_, cases) => {
  test.each(cases)("%s / %s (%#)", (zh, en, sceneFields, expected, expectedIds) => {
    for (const message of [zh, en]) {
      const { outcome, notice, doubt, targets } = gate(
        parseCommand(message),
        createScene(sceneFields),
      );
      const targetIds = targets.nodes.map(({ id }) => id).join();
      expect([doubt ?? notice ?? outcome, targetIds], message).toEqual([expected, expectedIds]);
    }
  });
});

const otherRevision = createNode("other", 1000, 0, { originalId: "a" });
const spareSlot = { ...slot, id: "spare" };

test.each([
  ["auto", "换成白底", { selected: [nodeB], latest: [revision] }, "proceed", "b"],
  ["selected", "换成白底", { visible: [nodeA], latest: [revision] }, "no_target", ""],
  ["selected", "把左边那张换成白底", {}, "proceed", "a"],
  [
    "latest_result",
    "换成白底",
    { selected: [nodeB], latest: [revision] },
    "previous_result",
    "revision",
  ],
  ["latest_result", "换成白底", { selected: [nodeB] }, "proceed", "b"],
  [
    "latest_result",
    "把选中的图换成白底",
    { selected: [nodeB], latest: [revision] },
    "proceed",
    "b",
  ],
  [
    "latest_result",
    "换成白底",
    { latest: [revision, otherRevision] },
    "several_targets",
    "revision,other",
  ],
  [
    "latest_result",
    "换成白底",
    { selected: [otherRevision], latest: [revision, otherRevision] },
    "proceed",
    "other",
  ],
  ["latest_result", "改名为封面", { selected: [nodeB], latest: [revision] }, "proceed", "b"],
  ["original", "再出三版", { selected: [revision] }, "proceed", "a"],
  ["original", "换成白底", { latest: [revision, otherRevision] }, "proceed", "a"],
  ["original", "改名为封面", { selected: [revision] }, "proceed", "revision"],
  ["slot", "生成一张主图", { selected: [nodeA], visible: [nodeA, slot] }, "proceed", "slot"],
  ["slot", "生成一张主图", { visible: [slot, spareSlot] }, "several_targets", "slot,spare"],
  [
    "slot",
    "生成一张主图",
    { selected: [spareSlot], visible: [slot, spareSlot] },
    "proceed",
    "spare",
  ],
  ["slot", "生成一张主图", {}, "free_space", ""],
])(
  "focusPolicy %s resolves the target of %s (%#)",
  (focusPolicy, message, sceneFields, expected, expectedIds) => {
    const { outcome, notice, doubt, targets } = gate(
      parseCommand(message),
      createScene({ ...sceneFields, focusPolicy }),
    );
    const targetIds = targets.nodes.map(({ id }) => id).join();
    expect([doubt ?? notice ?? outcome, targetIds]).toEqual([expected, expectedIds]);
  },
);
