import { expect, test } from "vitest";
import { parseCommand } from "./parse-command.ts";

const whiteBackgroundEdit = { action: "edit", localEdit: { edit: "white_background" } };
const withTarget = (kind, fields) => ({ target: { kind, ...fields } });

test.each([
  [
    "在这个空框里生成一张主图。",
    "Fill this slot with 生成一张主图。",
    { action: "generate", ...withTarget("selected") },
  ],
  ["在这里生成一张主图", "Generate a hero image here", { action: "generate", count: 1 }],
  [
    "请帮我生成三张电商主图",
    "Please create three product photos",
    { action: "generate", count: 3 },
  ],
  ["生成两只猫", "Generate two cats", { action: "generate", count: undefined }],
  ["按选中这张做一版白底图。", "Put this image on a white background.", whiteBackgroundEdit],
  ["把背景换成白色", "Change the background to white", whiteBackgroundEdit],
  [
    "把右边那张的背景改成夏天户外。",
    "Change the background of the one on the right to a summer day",
    { action: "edit", ...withTarget("right") },
  ],
  [
    "把第二张的背景换成白色",
    "Make the second image's background white",
    { ...whiteBackgroundEdit, ...withTarget("nth", { position: 2 }) },
  ],
  [
    "把原图改成水彩风格",
    "Turn the original into a watercolour",
    { action: "edit", ...withTarget("original") },
  ],
  [
    "按我画的箭头和批注修改。",
    "Edit by my arrows and annotations.",
    { action: "edit_by_annotations", text: undefined },
  ],
  [
    "按这张图上的批注修改，keep it",
    "Edit by the annotations on this image. keep it",
    { action: "edit_by_annotations", text: "keep it" },
  ],
  ["按框选修改", "Edit this image according to its annotations", { action: "edit_by_annotations" }],
  [
    "再出三版放到这张图右边。",
    "3 more variants to the right",
    { action: "vary", count: 3, side: "right" },
  ],
  ["把这几张都统一成同一风格。", "Make these all the same style", { action: "edit", all: true }],
  [
    "把这两张都换成白底",
    "Give both of these a white background",
    { ...whiteBackgroundEdit, all: true, ...withTarget("selected") },
  ],
  [
    "放大当前编辑对象。",
    "Zoom in on the current object",
    { action: "focus", ...withTarget("selected") },
  ],
  ["聚焦刚生成结果", "Show me the newest result", { action: "focus", ...withTarget("latest") }],
  ["缩小画布看整体。", "Show everything", { view: "fit_all" }],
  ["看全局", "Fit all", { view: "fit_all" }],
  [
    "逆时针旋转90度",
    "Rotate it 90 degrees counterclockwise",
    { localEdit: { edit: "rotate", degrees: -90 } },
  ],
  ["垂直翻转", "Flip vertically", { localEdit: { edit: "flip_vertical" } }],
  [
    "把这张图的尺寸改成800x600",
    "Resize this to 800 × 600",
    { localEdit: { width: 800, height: 600 } },
  ],
  [
    "删除“all”",
    'Delete "all"',
    { action: "delete", all: false, ...withTarget("named", { name: "all" }) },
  ],
  [
    "改名为“删除全部”。",
    'Rename to "删除全部".',
    { action: "rename", text: "删除全部", all: false },
  ],
  [
    "添加文字：<b>a</b>\n第二行！",
    "Add text: <b>a</b>\n第二行！",
    { action: "add_text", text: "<b>a</b>\n第二行！" },
  ],
  [
    "把这张图的背景变成白色，保留原图和标注，新图放左边。",
    "Make the background white, keep the original and put the new one on the left.",
    { ...whiteBackgroundEdit, side: "left" },
  ],
  [
    "把背景改成海边，椅子放左边",
    "Change the background to a beach, and put the chair on the left",
    { action: "edit", side: undefined },
  ],
  [
    "根据批注修改选中的图，结果放下面",
    "Edit by the annotations on this image, and put the result below",
    { action: "edit_by_annotations", side: "below", text: undefined, ...withTarget("selected") },
  ],
  [
    "在这张图左边再生成2个版本",
    "Make two more versions of this image on the left",
    { action: "vary", count: 2, side: "left" },
  ],
  [
    "给这两张各做一版变体",
    "Make one variant of each of these",
    { action: "vary", count: 1, all: true },
  ],
  [
    "聚焦到正在编辑的图",
    "Focus on the current image",
    { action: "focus", ...withTarget("selected") },
  ],
  ["放大选中的主图，方便继续编辑", "Zoom in on it", { action: "focus", ...withTarget("selected") }],
  ["把画布缩小一些，我要看整体", "Zoom out a bit, show everything", { view: "fit_all" }],
  ["把这两张连成参考关系", "Link these as a reference", { action: "link", relation: "reference" }],
  [
    "新建一个视频槽位",
    "Create a video slot",
    { action: "add_slot", slotType: "video", shouldFill: false },
  ],
  ["删掉原来的图", "Delete the original", { action: "delete", ...withTarget("original") }],
  ["抠图", "Remove the background", { action: "edit", text: expect.stringMatching(/background/) }],
  ["去水印", "Remove the watermark", { action: "edit", text: expect.stringMatching(/watermark/) }],
  ["重绘这张图", "Repaint this image", { action: "edit", text: expect.stringMatching(/Repaint/) }],
  ["就这个", "Go ahead", { action: "unclear" }],
])("%s and %s parse to the same command", (zh, en, command) => {
  expect(parseCommand(zh)).toMatchObject({ ...command, language: "zh" });
  expect(parseCommand(en)).toMatchObject({ ...command, language: "en" });
});

test("a long message keeps its full text argument, and its truncated prefix matches no rule", () => {
  const text = `a${" ".repeat(7000)}😀 b.`;
  expect(parseCommand(`Add text: ${text}`).text).toBe(text);
  expect(parseCommand(`生成${text}`).text).toBe(`生成${text}`);
  for (const prefix of ["Delete it", "Change this text to", "把这段文字改成"]) {
    expect(parseCommand(`${prefix}${" ".repeat(7000)}: or not`)?.action).not.toBe("delete");
  }
});

test.each([
  "不要删除这张图",
  "删除背景",
  "删除所有节点",
  "画布上有什么",
  "生成一段文案",
  "Don't delete this",
  "Remove the dog",
  "Delete everything",
  "Replace the sky",
  "How do I generate an image?",
  "Make a plan",
])("“%s” matches no rule", (message) => {
  expect(parseCommand(message)).toBeUndefined();
});
