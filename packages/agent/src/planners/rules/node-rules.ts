import { COUNT_PATTERN, TARGET_PATTERN } from "./patterns.ts";
import type { CommandRule } from "./rule.ts";

const { zh: TARGET_ZH, en: TARGET_EN } = TARGET_PATTERN;
const TEXT_ARGUMENT = "\\s*(?:(?<colon>[：:])\\s*)?(?<text>[^\\s：:][^]*)";
const ARRANGE_ZH = `(?:[把将]${TARGET_ZH})?(?:整理|排列?|摆)`;
const ARRANGE_EN = `(?:arrange|organi[sz]e|tidy(?: up)?|lay out|put)(?: ${TARGET_EN})?`;
const TEXT_TARGET = {
  zh: "(?<target>(?:这段|这个|选中的?)?(?:文字|文本|文案))",
  en: "(?<target>(?:this|that|the|the selected) text)",
};
/** Matches a style instruction, such as "more formal", as opposed to literal replacement text. */
const STYLE_REQUEST_PATTERN =
  /^(?:更|再|(?:be|sound|read|something|more|less)\b)|(?:一?[点些]|的|风格|语气|[中英日]文|english|chinese)[。.!！]?$/i;

/** Rules for commands that create, modify or delete nodes. */
export const NODE_RULES: CommandRule[] = [
  {
    command: { action: "add_text" },
    zh: [
      `(?:在画布上)?(?:添加|加上?|写上?|新建)(?:一[段行个])?(?:文字|文本)(?:节点)?${TEXT_ARGUMENT}`,
    ],
    en: [
      `(?:add|write|create) (?:a |some |the )?text(?: node)?(?: (?:to|on) the canvas)?(?:(?=\\s*[:"“])| saying\\b)${TEXT_ARGUMENT}`,
    ],
  },
  {
    command: { action: "add_slot" },
    zh: [
      "(?:创建|新建|添加|加)(?:一?个)?(?:图片|(?<video>视频))?(?:空?槽位?|空框| ?slot)(?<fill>[，,]?(?:并|然后)(?:填充(?:生成结果)?|(?<text>生成[^]+)))?",
    ],
    en: [
      "(?:add|create|make) an? (?:new |empty )?(?:image |(?<video>video) )?slot(?<fill>,? and fill it(?: with (?<text>[^]+))?)?",
    ],
    parseGroups: ({ video, fill }) => ({ slotType: video ? "video" : "image", shouldFill: !!fill }),
  },
  {
    command: { action: "rename" },
    zh: [
      `(?:[把将给]?${TARGET_ZH})?(?:(?:改名|重命名|命名)[为成叫]|的?(?:名字|名称)改[为成])${TEXT_ARGUMENT}`,
    ],
    en: [`rename(?: ${TARGET_EN})? (?:to|as)\\b${TEXT_ARGUMENT}`],
    parseGroups: ({ text }) => ({ text: text?.replace(/[。.]$/, "") }),
  },
  {
    command: { action: "note" },
    zh: [`(?:[给为]${TARGET_ZH})?(?:添?加|写)上?一?[个条]?备注${TEXT_ARGUMENT}`],
    en: [`add (?:a )?note(?: (?:to|on) ${TARGET_EN})?(?:(?=\\s*[:"“])| saying\\b)${TEXT_ARGUMENT}`],
  },
  {
    command: { action: "rewrite_text" },
    zh: [`[把将]?${TEXT_TARGET.zh}(?:改|换|修改)[成为]${TEXT_ARGUMENT}`],
    en: [`(?:change|set|update|replace) ${TEXT_TARGET.en} (?:to|with)\\b${TEXT_ARGUMENT}`],
    parseGroups: ({ colon, text = "" }) =>
      !colon && STYLE_REQUEST_PATTERN.test(text) ? { text: undefined } : {},
  },
  {
    command: { action: "rewrite_text" },
    zh: [`(?:润色|改写)(?:一下)?${TEXT_TARGET.zh}`, `[把将]${TEXT_TARGET.zh}改得.+`],
    en: [`(?:make|rewrite|reword|polish) ${TEXT_TARGET.en}(?: .+)?`],
  },
  {
    command: { action: "link" },
    zh: [
      `[把将]?${TARGET_ZH}(?:连|连接|关联)(?:起来|在一起|[成为](?:参考|(?<revision>版本))关系)`,
      `(?:连接|关联)${TARGET_ZH}`,
    ],
    en: [
      `(?:link|connect) ${TARGET_EN}(?: together| up)?(?: as (?:a )?(?:reference|(?<revision>revision|version))s?)?`,
    ],
    parseGroups: ({ revision }) => ({ relation: revision ? "revision" : "reference" }),
  },
  {
    command: { action: "arrange", layout: "view_center" },
    zh: [`[把将]${TARGET_ZH}(?:移动?|放)[到在](?:当前)?画布的?中[央心间]`],
    en: [`(?:move|put|place) ${TARGET_EN} (?:to|in|at) the (?:cent(?:er|re)|middle) of the canvas`],
  },
  {
    command: { action: "arrange", layout: "row" },
    zh: [`${ARRANGE_ZH}[成为]一[行排]`],
    en: [`${ARRANGE_EN} in(?:to)? (?:a|one) row`],
  },
  {
    command: { action: "arrange", layout: "by_revision" },
    zh: [`(?:[把将]${TARGET_ZH})?按版本(?:分组|整理|排列)`],
    en: [`${ARRANGE_EN} by (?:version|revision)`],
  },
  {
    command: { action: "arrange", layout: "grid" },
    zh: [`${ARRANGE_ZH}[成为]${COUNT_PATTERN}列`, `${ARRANGE_ZH}(?:一下|整齐|成网格)`],
    en: [
      `${ARRANGE_EN} in(?:to)? (?:${COUNT_PATTERN} columns?|a grid)`,
      `(?:arrange|tidy(?: up)?) ${TARGET_EN}`,
    ],
  },
  {
    command: { action: "replace" },
    zh: [
      "(?:用(?:这张图?|它|新图|新版本))?(?:替换|覆盖)掉?(?:原图|原来的图?)",
      `(?:替换|覆盖)掉?${TARGET_ZH}?`,
      `[把将]${TARGET_ZH}(?:替换|覆盖)掉?`,
    ],
    en: [
      "(?:replace|overwrite) the original(?: image| one)?(?: with (?:it|this(?: one| image)?|the new (?:one|image|version)))?",
      `(?:replace|overwrite)(?: ${TARGET_EN})?`,
    ],
  },
  {
    command: { action: "delete" },
    zh: [`(?:删除|删掉|移除)${TARGET_ZH}?`, `[把将]${TARGET_ZH}(?:删除|删掉|删了|移除)`],
    en: [`(?:delete|remove)(?: ${TARGET_EN})?`],
  },
  {
    command: { action: "unclear" },
    zh: ["就[这那][个张样]吧?|开始吧?|好的?|可以|行|继续|是的?|对"],
    en: [
      "(?:just )?(?:this|that)(?: one)?|go(?: ahead)?|start|let['’]s (?:go|start)|do it|ok(?:ay)?|yes",
    ],
  },
];
