import { TARGET_PATTERN } from "./patterns.ts";
import type { CommandRule } from "./rule.ts";

const { zh: TARGET_ZH, en: TARGET_EN } = TARGET_PATTERN;
const WHOLE_CANVAS_ZH = "(?:全局|全部|整体|全图|全貌|所有内容|整个画布)";
const WHOLE_CANVAS_EN = "(?:everything|all|the (?:whole|entire) (?:canvas|board|thing))";
const createZoomPattern = (verb: string): string =>
  `(?:把(?:画布|视图))?再?${verb}(?:画布|视图)?(?:一?[点些]|一下)?`;

/** Rules for commands that change only the viewport. */
export const VIEW_RULES: CommandRule[] = [
  {
    command: { action: "focus", view: "fit_all" },
    zh: [
      `(?:${createZoomPattern("缩小")}[，, ]?)?(?:我[想要])?(?:看看?|查看|显示)(?:一下)?${WHOLE_CANVAS_ZH}`,
      "适应画布",
    ],
    en: [
      `(?:zoom out(?: a (?:bit|little))?(?:,| and| to)? )?(?:show|see|fit|view)(?: me)? ${WHOLE_CANVAS_EN}`,
      "zoom to fit",
    ],
  },
  {
    command: { action: "focus", view: "zoom_out" },
    zh: [createZoomPattern("缩小")],
    en: ["zoom out(?: a (?:bit|little)| more)?"],
  },
  {
    command: { action: "focus", view: "zoom_in" },
    zh: [createZoomPattern("放大")],
    en: ["zoom in(?: a (?:bit|little)| more)?"],
  },
  {
    command: { action: "focus", view: "pan_to" },
    zh: [
      `[把将]${TARGET_ZH}(?:移动?|放)到(?:视野|屏幕|视口|画面)的?中[央心间]`,
      `居中(?:显示)?${TARGET_ZH}`,
    ],
    en: [
      `(?:move|bring) ${TARGET_EN} to the (?:cent(?:er|re)|middle) of (?:the|my) (?:view|viewport|screen)`,
      `cent(?:er|re) (?:the view )?(?:on )?${TARGET_EN}`,
    ],
  },
  {
    command: { action: "focus" },
    zh: [`(?:放大|聚焦到?|定位到?|查看|看看?)(?:一下)?${TARGET_ZH}(?:[，,]?(?:方便)?继续编辑)?`],
    en: [`(?:zoom in(?:to| on| to)?|zoom to|focus(?: on)?|show(?: me)?|go to) ${TARGET_EN}`],
  },
  {
    command: { action: "compare" },
    zh: [
      "(?:对比|比较)(?:一下)?(?:原图[和与跟](?:新图|新版本?|结果)|新图[和与跟]原图|前后|这[两几]张图?)?",
    ],
    en: [
      "compare(?: (?:the )?original(?: image)? (?:and|with|to) (?:the )?(?:new|latest|result)(?: one| image| version| result)?| before and after| (?:these|them)(?: two)?)?",
    ],
  },
];
