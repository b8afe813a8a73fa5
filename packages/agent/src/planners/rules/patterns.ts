import type { TargetReference } from "../../targeting/intent.ts";
import type { ChatCommand } from "../command.ts";

// Regex fragments that the command rules share, and parsers for their capture groups.

const NUMBER_WORDS = ["一|one|a|an|first", "二|两|two|second", "三|three|third", "四|four|fourth"]
  .concat("五|five|fifth", "六|six|sixth", "七|seven|seventh", "八|eight|eighth")
  .concat("九|nine|ninth", "十|ten|tenth");
const NUMBER_PATTERN = `(?:\\d{1,3}(?:st|nd|rd|th)?|${NUMBER_WORDS.join("|")})`;
const QUOTED_TEXT_PATTERN = `["“「『][^"”」』]+["”」』]`;

export const COUNT_PATTERN = `(?<count>${NUMBER_PATTERN})`;

const REFERENCE_ZH = [
  `[这那](?:几|些|${NUMBER_PATTERN})?[张个段幅]?`,
  `(?:当前)?(?:选中|所选)的?(?:这(?:几|些|${NUMBER_PATTERN})?[张个段]?)?`,
  "(?:当前(?:编辑)?|正在编辑)的?(?:这[张个])?|选区|它们?",
  "最?[左右][边侧面]的?(?:[那这]一?[张个])?",
  `第${NUMBER_PATTERN}[张个]`,
  "(?:刚刚?|刚才|最新|最近)(?:生成|做)?的?(?:[那这][张个])?|上一[版张]|新图|新版本|原图|原来的",
  QUOTED_TEXT_PATTERN,
].join("|");
const NOUN_ZH =
  "(?:(?:主体?|结果|对比|源)?图片?|照片|视频|节点|对象|结果|文字|文本|文案|空?框|空?槽位?| ?slot ?)";
const NOUN_EN =
  "(?:(?:empty )?(?:slot|frame|box)|image|picture|photo|video|node|object|result|version|text|one)s?";
const REFERENCE_EN = [
  `(?:this|that|these|those)(?: ${NUMBER_PATTERN})?|it|them|selection|selected|current`,
  "(?:left|right)(?:most|-hand)?|original|(?:latest|last|newest|new|previous)(?: generated)?",
  "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\\d{1,3}(?:st|nd|rd|th)",
  QUOTED_TEXT_PATTERN,
].join("|");

/** Matches node references by selection, position, recency or title. Content requires a model. */
export const TARGET_PATTERN = {
  zh: `(?<target>(?:所有|全部)?(?:${REFERENCE_ZH})${NOUN_ZH}?(?:都|全部|全都|批量|各自?|分别)?)`,
  en: `(?<target>(?:(?:all|both|each) (?:of )?)?(?:the |my )?(?:${NOUN_EN} on the (?:left|right)|(?:${REFERENCE_EN})(?: ${NOUN_EN})?|(?<=the )(?:image|picture|photo|slot|text))(?: all| both)?)`,
};

/**
 * Matches a trailing clause that positions the result. The clause must mention the result, because
 * "put the logo on the left" describes the image content and belongs in the prompt.
 */
export const PLACEMENT_PATTERN = {
  zh: "(?:[，,]?保留原图(?:[和与](?:标注|批注))?)?(?<sidePhrase>[，,]?(?:新图|新版本|结果|(?<=(?:[版张个]|变体|版本)[，,]?))放[到在]?(?:这张图?|原图|它)?的?(?<side>[左右上下旁])[边面侧方])?",
  en: "(?:,? (?:and )?keep(?:ing)? the original)?(?<sidePhrase>,? (?:and )?(?:put|place) the (?:new (?:one|image|version)|result) (?:(?:on|to) the )?(?<side>left|right|above|below|beside it))?",
};

export function parseNumberWord(word: string): number {
  const index = NUMBER_WORDS.findIndex((synonyms) =>
    synonyms.split("|").includes(word.toLowerCase()),
  );
  return index < 0 ? Number.parseInt(word, 10) : index + 1;
}

export function parseTargetReference(phrase: string): TargetReference {
  if (new RegExp(QUOTED_TEXT_PATTERN).test(phrase)) {
    return { kind: "named", name: phrase.match(QUOTED_TEXT_PATTERN)?.[0].slice(1, -1) };
  }
  const [, zh, en] =
    /第(.+?)[张个]|\b(first|second|third|\w+th|\d+\w\w)\b(?<!both)/i.exec(phrase) ?? [];
  const ordinal = zh ?? en;
  if (ordinal) return { kind: "nth", position: parseNumberWord(ordinal) };
  if (/左|left/i.test(phrase)) return { kind: "left" };
  if (/右|right/i.test(phrase)) return { kind: "right" };
  if (/原图|原来|original/i.test(phrase)) return { kind: "original" };
  const isLatest = /刚|新|最近|上一|latest|last|new|previous/i.test(phrase);
  return { kind: isLatest ? "latest" : "selected" };
}

export function hasAllQuantifier(phrase: string): boolean {
  return /全部|所有|都|批量|各|分别|\b(?:all|both|each)\b/i.test(
    phrase.replace(new RegExp(QUOTED_TEXT_PATTERN), ""),
  );
}

export function parseSide(word: string): ChatCommand["side"] {
  if (/左|left/i.test(word)) return "left";
  if (/上|above/i.test(word)) return "above";
  return /下|below|under/i.test(word) ? "below" : "right";
}

/** Removes the quotation marks if they enclose all of `text`. */
export function stripQuotes(text: string): string {
  return new RegExp(`^(${QUOTED_TEXT_PATTERN})[。.]?$`).exec(text)?.[1]?.slice(1, -1) ?? text;
}
