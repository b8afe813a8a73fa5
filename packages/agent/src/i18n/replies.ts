import type { LocalizedText } from "./language.ts";

const APPLIED_MESSAGES: Record<string, LocalizedText> = {
  append_revision: {
    zh: "新版本已放到原图旁边，原图保留。",
    en: "The new version is beside the original, which is unchanged.",
  },
  insert_beside: { zh: "结果已放到画布上。", en: "The result is on the canvas." },
  fill_slot: { zh: "结果已填入空框。", en: "The slot is filled." },
  create_slot: { zh: "空框已添加。", en: "The slot is on the canvas." },
  link_nodes: { zh: "已连接。", en: "They are linked." },
  rename_node: { zh: "已改名。", en: "Renamed." },
  update_note: { zh: "备注已更新。", en: "The note is saved." },
  create_text_node: { zh: "文字已添加。", en: "The text is on the canvas." },
  update_text: { zh: "文字已修改。", en: "The text is changed." },
  move_nodes: { zh: "位置已调整。", en: "Moved into place." },
  replace_node_media: { zh: "已替换。", en: "The image is replaced." },
  delete_node: { zh: "已删除。", en: "Deleted." },
};

export function getAppliedMessage(operation: string): LocalizedText {
  return APPLIED_MESSAGES[operation] ?? { zh: "已完成。", en: "Done." };
}

export const NOTICE_MESSAGES = {
  free_space: {
    zh: "没有选中空框，所以放在当前视野的空白处。",
    en: "No slot is selected, so it goes in free space in your view.",
  },
  only_candidate: {
    zh: "没有选中对象，已按唯一的候选处理。",
    en: "Nothing is selected, so I took the only candidate.",
  },
  previous_result: { zh: "已按上一版继续。", en: "I continued from the previous result." },
  placeholder: {
    zh: "这是占位图，不是真正生成的图片：服务器没有配置图片服务。",
    en: "This is a placeholder card, and not a generated picture: no image provider is set.",
  },
  shadow: {
    zh: "服务器处于影子模式：这次操作只做了记录，画布没有改变。",
    en: "The server is in shadow mode: this was logged, and the canvas is unchanged.",
  },
} satisfies Record<string, LocalizedText>;

export const formatCountLimitMessage = (maxCount: number): LocalizedText => ({
  zh: `一次可以生成 1 到 ${maxCount} 个结果，请换一个数量。`,
  en: `I can make from 1 to ${maxCount} results at a time. Ask for a number in that range.`,
});

export const REPLY_MESSAGES = {
  approvalPending: {
    zh: "这个操作需要确认，批准后才会生效。",
    en: "This needs approval, and takes effect once it is given.",
  },
  deferredToClient: { zh: "结果已生成。", en: "The result is ready." },
  viewChanged: { zh: "已调整视角。", en: "I moved the view." },
  viewChangesDisabled: {
    zh: "你关闭了自动调整视角，所以视角没有变化。",
    en: "You have turned view changes off, so the view stays.",
  },
  viewTargetNotFound: {
    zh: "没有找到要看的对象，已显示整个画布。可以先选中它。",
    en: "I could not tell what to show, so here is the whole canvas. Select it first.",
  },
  approvalRejected: {
    zh: "操作被拒绝，画布没有改变。",
    en: "That was rejected, so nothing changed.",
  },
  failurePrefix: { zh: "没有完成：", en: "That did not work: " },
  stepLimitReached: {
    zh: "这次请求的步数已用完，任务可能还没完成。",
    en: "This request used up its steps, and may be unfinished.",
  },
  commandHelp: {
    zh: "我没有理解这句话。服务器没有配置模型，我只能执行这类指令：\n- 在这个空框里生成一张主图；再出三版放右边；创建一个视频槽位\n- 把背景换成白色；按批注修改；裁剪、旋转、翻转、高清、扩图、抠图、去水印、重绘\n- 把这两张连起来；改名为…；加备注：…；添加文字：…；把这段文字改成：…\n- 把这些整理成三列；替换掉原图；删除选中的图\n- 放大选中的图；聚焦刚生成的结果；缩小看全局；对比原图和新图",
    en: "I did not understand that. No model is set, so I can only follow commands like these:\n- Generate a hero image in this slot; make three more versions; add a video slot\n- Make the background white; edit by the annotations; crop, rotate, flip, upscale, extend; remove the background or the watermark; repaint\n- Link these two; rename it to …; add a note: …; add text: …; change this text to: …\n- Arrange these in three columns; replace the original; delete the selected image\n- Zoom in on the selection; focus on the latest result; show everything; compare the original and the new one",
  },
} satisfies Record<string, LocalizedText>;
