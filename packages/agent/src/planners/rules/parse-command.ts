import { type ChatLanguage, detectChatLanguage } from "../../i18n/language.ts";
import type { ChatCommand } from "../command.ts";
import { MEDIA_RULES } from "./media-rules.ts";
import { NODE_RULES } from "./node-rules.ts";
import {
  hasAllQuantifier,
  parseNumberWord,
  parseSide,
  parseTargetReference,
  stripQuotes,
  TARGET_PATTERN,
} from "./patterns.ts";
import type { CommandRule } from "./rule.ts";
import { VIEW_RULES } from "./view-rules.ts";

const POLITE_PREFIX =
  "(?:(?:请|帮我|麻烦你?|给我)[，, ]?|(?:please|can you|could you|now),? ){0,3}";
const POLITE_SUFFIX = "(?:吧|一下|,? please)?[。.!！?？\\s]*";
/** The suffix that the clarification option "All of them" appends to the original message. */
const ALL_TARGETS_SUFFIX = / \((?:全部|All of them)\)$/;

/** Bounds regex backtracking. In a longer message, `TRUNCATION_MARKER` replaces the remainder. */
const MAX_MATCH_LENGTH = 160;
const TRUNCATION_MARKER = "\uFFFC";
const truncateForMatching = (text: string): string =>
  text.length > MAX_MATCH_LENGTH ? text.slice(0, MAX_MATCH_LENGTH) + TRUNCATION_MARKER : text;

const compileSentencePattern = (pattern: string): RegExp =>
  new RegExp(`^${POLITE_PREFIX}(?:${pattern})${POLITE_SUFFIX}$`, "i");

/** Patterns are anchored to the whole message and tried in order. The first match is used. */
const COMPILED_RULES = [...VIEW_RULES, ...NODE_RULES, ...MEDIA_RULES].flatMap((rule) =>
  (["zh", "en"] as const).flatMap((language) =>
    rule[language].map((pattern) => ({
      rule,
      language,
      pattern: compileSentencePattern(pattern),
    })),
  ),
);

const CLARIFICATION_RESPONSE_PATTERNS = [
  compileSentencePattern(`(?:就|要|是)?(?:${TARGET_PATTERN.zh}|全部|都要|所有)`),
  compileSentencePattern(`(?:just )?(?:${TARGET_PATTERN.en}|all|both)`),
];

/** Parses `rawMessage`, or returns undefined if no rule matches. There is no fuzzy matching. */
export function parseCommand(rawMessage: string): ChatCommand | undefined {
  const message = rawMessage.trim().replace(ALL_TARGETS_SUFFIX, "");
  // A regex compiles on first execution, so skipping the other language shortens a cold start.
  const messageLanguage = /^[a-z0-9]/i.test(message) ? "en" : "zh";
  for (const { rule, language, pattern } of COMPILED_RULES) {
    if (language !== messageLanguage) continue;
    const match = pattern.exec(truncateForMatching(message));
    if (!match) continue;
    const groups = { ...match.groups };
    if (message.length > MAX_MATCH_LENGTH && groups.text) {
      groups.text =
        groups.text.slice(0, -TRUNCATION_MARKER.length) + message.slice(MAX_MATCH_LENGTH);
    }
    const command = buildCommand(rule, groups, message, language);
    return ALL_TARGETS_SUFFIX.test(rawMessage.trim()) ? { ...command, all: true } : command;
  }
  return undefined;
}

function buildCommand(
  { command: ruleFields, parseGroups }: CommandRule,
  groups: Record<string, string | undefined>,
  message: string,
  language: ChatLanguage,
): ChatCommand {
  const { target, text, count, side, sidePhrase } = groups;
  const command: ChatCommand = {
    message,
    language,
    target: target ? parseTargetReference(target) : { kind: "implied" },
    targetPhrase: target,
    all: !!target && hasAllQuantifier(target),
    text,
    count: count ? parseNumberWord(count) : undefined,
    side: side ? parseSide(side) : undefined,
    sidePhrase,
    ...ruleFields,
    ...parseGroups?.(groups),
  };
  return { ...command, text: command.text && stripQuotes(command.text) };
}

/**
 * Parses the last of `messages`. Each earlier one received a clarification question, so a response
 * such as "the left one" or "all" sets the target of the preceding command.
 */
export function parseCommandWithHistory(messages: string[]): ChatCommand | undefined {
  const lastMessage = messages.at(-1)?.trim() ?? "";
  const lastCommand = parseCommand(lastMessage);
  const responseMatch = CLARIFICATION_RESPONSE_PATTERNS.map((pattern) =>
    pattern.exec(truncateForMatching(lastMessage)),
  ).find(Boolean);
  if (!responseMatch && lastCommand?.action !== "unclear") return lastCommand;
  const previousCommand =
    messages.length > 1 ? parseCommandWithHistory(messages.slice(0, -1)) : undefined;
  const unclearCommand = {
    action: "unclear",
    message: lastMessage,
    language: detectChatLanguage(lastMessage),
  } as const;
  if (!previousCommand) return lastCommand ?? { ...unclearCommand, target: { kind: "implied" } };
  if (!responseMatch) return previousCommand;
  const targetPhrase = responseMatch.groups?.target;
  return {
    ...previousCommand,
    target: targetPhrase ? parseTargetReference(targetPhrase) : previousCommand.target,
    all: hasAllQuantifier(lastMessage),
  };
}
