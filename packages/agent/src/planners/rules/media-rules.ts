import { COUNT_PATTERN, PLACEMENT_PATTERN, TARGET_PATTERN } from "./patterns.ts";
import type { CommandRule } from "./rule.ts";

const { zh: TARGET_ZH, en: TARGET_EN } = TARGET_PATTERN;
const OPTIONAL_TARGET_ZH = `(?:[把将给对]?${TARGET_ZH})?`;
const CHANGE_TO_ZH = "(?:换|改|变|调|做)[成为]";
const ANNOTATION_PATTERN = {
  zh: "(?:批注|标注|箭头|框选)",
  en: "(?:annotations?|arrows?|boxes|markup|notes)",
};
const GENERATE_ZH = "(?:出|来|做|生成)";
const VARIANTS_ZH = "(?:版(?:变体)?|个版本|[个张]变体)";
const DIMENSIONS_PATTERN = "(?<width>\\d{1,5}) ?[x×*] ?(?<height>\\d{1,5})";
const MEDIA_NOUN_EN =
  "(?:image|picture|photo|illustration|poster|logo|banner|icon|video|shot|visual)s?";

/** Rules for commands that generate or edit media. */
export const MEDIA_RULES: CommandRule[] = [
  {
    command: { action: "edit_by_annotations" },
    zh: [
      `(?:按照?|根据)${ANNOTATION_PATTERN.zh}来?(?:修改|编辑)(?:一下)?${TARGET_ZH}${PLACEMENT_PATTERN.zh}`,
      `(?:按照?|根据)(?:${TARGET_ZH}上?的|图上的|我[画写]的)?${ANNOTATION_PATTERN.zh}(?:[和与、]${ANNOTATION_PATTERN.zh})*来?(?:修改|改|编辑)(?:一下)?${PLACEMENT_PATTERN.zh}(?:[。，,：:\\s]+(?<text>[^]+))?`,
    ],
    en: [
      `(?:edit|revise|change|modify|update)(?: (?:it|this|this image|the selected image))? (?:by|from|per|using|following|based on|according to) (?:the |my |its |this image['’]s )?${ANNOTATION_PATTERN.en}(?: and ${ANNOTATION_PATTERN.en})?(?: on ${TARGET_EN})?${PLACEMENT_PATTERN.en}(?:[.,:]\\s*(?<text>[^]+))?`,
      `(?:apply|follow) (?:the|my) ${ANNOTATION_PATTERN.en}(?: (?:on|to) ${TARGET_EN})?`,
    ],
  },
  {
    command: { action: "vary" },
    zh: [
      `(?:[按给用照]${TARGET_ZH})?再?${GENERATE_ZH}${COUNT_PATTERN}${VARIANTS_ZH}${PLACEMENT_PATTERN.zh}`,
      `[把在]${TARGET_ZH}的?(?<side>[左右上下旁])[边面侧方]再?${GENERATE_ZH}${COUNT_PATTERN}${VARIANTS_ZH}`,
      `再${GENERATE_ZH}${COUNT_PATTERN}[张个]${PLACEMENT_PATTERN.zh}`,
    ],
    en: [
      `(?:(?:make|create|generate|give me|do) )?(?:another(?: one| version| variant)?|${COUNT_PATTERN} (?:more|(?:more |new )?(?:version|variant|variation)s?))(?: of ${TARGET_EN})?(?:,? (?:and )?(?:(?:put|place) them )?(?:on|to) the (?<side>left|right))?`,
    ],
  },
  {
    command: { action: "edit", localEdit: { edit: "white_background" } },
    zh: [
      `${OPTIONAL_TARGET_ZH}[把将]?的?背景${CHANGE_TO_ZH}纯?白色?的?${PLACEMENT_PATTERN.zh}`,
      `(?:[把将给按]?${TARGET_ZH})?(?:${CHANGE_TO_ZH}|[做出换]一?[版张]?)(?:白底图?|白色背景)${PLACEMENT_PATTERN.zh}`,
    ],
    en: [
      `(?:make|change|turn|set) (?:the |its |${TARGET_EN}['’]s )background (?:to )?white${PLACEMENT_PATTERN.en}`,
      `(?:make|change|turn|set) the background of ${TARGET_EN} (?:to )?white${PLACEMENT_PATTERN.en}`,
      `(?:(?:give|put) ${TARGET_EN} (?:on )?a |(?:change|switch) to a |use a )?white background${PLACEMENT_PATTERN.en}`,
    ],
  },
  {
    command: { action: "edit", text: "Remove the background, and keep the subject as it is." },
    zh: [`${OPTIONAL_TARGET_ZH}(?:抠图|去[除掉]?背景)${PLACEMENT_PATTERN.zh}`],
    en: [`remove the background(?: (?:of|from) ${TARGET_EN})?${PLACEMENT_PATTERN.en}`],
  },
  {
    command: { action: "edit", text: "Remove the watermark, and change nothing else." },
    zh: [`${OPTIONAL_TARGET_ZH}去[除掉]?水印${PLACEMENT_PATTERN.zh}`],
    en: [`remove the watermark(?: (?:of|from) ${TARGET_EN})?${PLACEMENT_PATTERN.en}`],
  },
  {
    command: { action: "edit", text: "Repaint this image, with the same subject and composition." },
    zh: [
      `${OPTIONAL_TARGET_ZH}重绘${PLACEMENT_PATTERN.zh}`,
      `重绘${TARGET_ZH}${PLACEMENT_PATTERN.zh}`,
    ],
    en: [`repaint(?: ${TARGET_EN})?${PLACEMENT_PATTERN.en}`],
  },
  {
    command: { action: "edit", localEdit: { edit: "upscale" } },
    zh: [`${OPTIONAL_TARGET_ZH}(?:变?高清|高清化|高清放大)`],
    en: [`upscale(?: ${TARGET_EN})?`],
  },
  {
    command: { action: "edit", localEdit: { edit: "extend" } },
    zh: [`${OPTIONAL_TARGET_ZH}扩图`],
    en: [`extend(?: ${TARGET_EN})?`],
  },
  {
    command: { action: "edit", localEdit: { edit: "crop" } },
    zh: [`${OPTIONAL_TARGET_ZH}(?:按框选?)?裁剪`, `裁剪${TARGET_ZH}`],
    en: [`crop(?: ${TARGET_EN})?(?: to the box)?`],
  },
  {
    command: { action: "edit", localEdit: { edit: "cut_out" } },
    zh: [`${OPTIONAL_TARGET_ZH}框选抠图`],
    en: [`cut out the box(?: (?:of|in|on) ${TARGET_EN})?`],
  },
  {
    command: { action: "edit" },
    zh: [
      `${OPTIONAL_TARGET_ZH}(?:水平|左右|(?<vertical>垂直|上下))?翻转`,
      `(?:水平|(?<vertical>垂直))?翻转${TARGET_ZH}`,
    ],
    en: [`(?:flip|mirror)(?: ${TARGET_EN})?(?: horizontally| (?<vertical>vertically))?`],
    parseGroups: ({ vertical }) => ({
      localEdit: { edit: vertical ? "flip_vertical" : "flip_horizontal" },
    }),
  },
  {
    command: { action: "edit" },
    zh: [
      `${OPTIONAL_TARGET_ZH}(?:顺时针|(?<counterclockwise>逆时针))?旋转 ?(?:(?<degrees>\\d{1,3}) ?[度°])?`,
      `旋转${TARGET_ZH}`,
    ],
    en: [
      `rotate(?: ${TARGET_EN})?(?: (?:by )?(?<degrees>\\d{1,3})(?: degrees|°)?)?(?: clockwise| (?<counterclockwise>(?:counter|anti)-?clockwise))?`,
    ],
    parseGroups: ({ degrees = "90", counterclockwise }) => ({
      localEdit: { edit: "rotate", degrees: Number(degrees) * (counterclockwise ? -1 : 1) },
    }),
  },
  {
    command: { action: "edit" },
    zh: [
      `${OPTIONAL_TARGET_ZH}的?(?:尺寸|大小)?(?:${CHANGE_TO_ZH}|调整[为成到]|缩放到) ?${DIMENSIONS_PATTERN}`,
    ],
    en: [`resize(?: ${TARGET_EN})? to ${DIMENSIONS_PATTERN}`],
    parseGroups: ({ width, height }) => ({
      localEdit: { edit: "resize", width: Number(width), height: Number(height) },
    }),
  },
  {
    command: { action: "generate" },
    zh: [
      `(?:[在往]?${TARGET_ZH}[里中内]面?|在这[里儿])?(?<text>(?:生成|(?:画|做|创建)(?=.{1,2}[张幅]))(?:${COUNT_PATTERN}[张幅个段])?(?!.*(?:文字|文案|总结|摘要|报告)。?$)[^]*)`,
      `填充${TARGET_ZH}(?:[：:，,]\\s*(?<text>[^]+)?)?`,
    ],
    en: [
      `(?:in ${TARGET_EN},? )?(?<text>(?:generate|draw|(?:make|create)(?= .*\\b${MEDIA_NOUN_EN}\\b)(?! (?:the|this|that|these|it|them)\\b))\\b(?: ${COUNT_PATTERN}(?= (?:\\S+ ){0,3}${MEDIA_NOUN_EN}\\b))?(?!.*\\b(?:summary|report)\\b)[^]*?)(?: here| in(?:to|side)? (?<slot>(?:this|the|the selected) (?:empty )?(?:slot|frame|box)))?`,
      `fill ${TARGET_EN}(?:(?: with\\b|:)\\s*(?<text>[^]+)?)?`,
    ],
    parseGroups: ({ slot }) => (slot ? { target: { kind: "selected" } } : {}),
  },
  {
    command: { action: "edit", all: true },
    zh: [`[把将]${TARGET_ZH}统一[^]+`],
    en: [
      `unify (?:the \\w+ of )?${TARGET_EN}(?: .+)?`,
      `(?:make|give) ${TARGET_EN} (?:in )?the same .+`,
    ],
  },
  {
    command: { action: "edit" },
    zh: [
      `${OPTIONAL_TARGET_ZH}[把将]?的?(?:背景|颜色|风格|色调)?${CHANGE_TO_ZH}[^]+?${PLACEMENT_PATTERN.zh}`,
      `(?:修改|编辑|重绘)${TARGET_ZH}[：:，,][^]+?${PLACEMENT_PATTERN.zh}`,
    ],
    en: [
      `(?:change|make|turn|set) the (?:background|colou?rs?|style|lighting) of ${TARGET_EN} [^]+?${PLACEMENT_PATTERN.en}`,
      `(?:change|make|turn|set) (?:the|its) (?:background|colou?rs?|style|lighting) (?!of )[^]+?${PLACEMENT_PATTERN.en}`,
      `(?:change|make|turn|edit|repaint) ${TARGET_EN}(?:['’]s|:|,)? [^]+?${PLACEMENT_PATTERN.en}`,
    ],
  },
];
