import type { LocalizedText } from "./language.ts";

export const CLARIFICATION_QUESTIONS = {
  which_successor: {
    zh: "有多个新版本。要用哪一个替换原图？",
    en: "There are several new versions. Which should replace the original?",
  },
  unclear_action: {
    zh: "你想让我做什么：生成、修改，还是调整视角？",
    en: "What should I do: generate, edit, or move the view?",
  },
  no_target: { zh: "要处理哪一个？请先选中它。", en: "Which one do you mean? Select it first." },
  several_targets: {
    zh: "有多个可能的对象。要处理哪一个，还是全部？",
    en: "There are several. Which one do you mean, or is it all of them?",
  },
  several_to_destroy: {
    zh: "有多个可能的对象。要替换或删除的是哪一个？",
    en: "There are several. Which one should be replaced or deleted?",
  },
  unsure_target: {
    zh: "没有选中对象，而这会改动已有内容。要处理哪一个？",
    en: "Nothing is selected, and this changes what is there. Which one do you mean?",
  },
  needs_two: { zh: "要连接哪两个？请正好选中两个。", en: "Which two? Select exactly two nodes." },
  no_annotations: {
    zh: "这张图上没有批注。要先添加批注，还是直接告诉我怎么改？",
    en: "That image has no annotations. Will you add some, or tell me what to change?",
  },
  too_many: {
    zh: "一次最多处理 1000 个节点。可以少选一些吗？",
    en: "I can take 1,000 nodes at a time. Can you select fewer?",
  },
  needs_wording: {
    zh: "服务器没有配置模型，我不能自己改写。要改成什么文字？请说“把这段文字改成：…”。",
    en: "No model is set, so I cannot reword it myself. What should it say? Write “Change this text to: …”.",
  },
  no_crop_box: {
    zh: "要保留哪一部分？请在图上画一个框，并且只留这一个。",
    en: "Which part should stay? Draw exactly one box on the image.",
  },
} satisfies Record<string, LocalizedText>;

export const CLARIFICATION_LABELS = {
  all: { zh: "全部", en: "All of them" },
  selection: { zh: "选中的对象", en: "the selection" },
} satisfies Record<string, LocalizedText>;
