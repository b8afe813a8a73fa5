import { useSettings } from "../state/settings.ts";
import { type BoardMessages, englishMessages } from "./en.ts";
import { chineseMessages } from "./zh.ts";

const MESSAGES_BY_LANGUAGE = { en: englishMessages, zh: chineseMessages };

export const getMessages = (): BoardMessages =>
  MESSAGES_BY_LANGUAGE[useSettings.getState().language];
export const useMessages = (): BoardMessages =>
  useSettings(({ language }) => MESSAGES_BY_LANGUAGE[language]);

/** Looks up an untrusted `key`, ignoring inherited properties such as `constructor`. */
export function findMessage(table: Record<string, string>, key: string): string | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Formats `isoTimestamp` as a localized time, with the date unless it is today. */
export function formatTimestamp(isoTimestamp: string): string {
  const date = new Date(isoTimestamp);
  const isToday = date.toDateString() === new Date().toDateString();
  const formatOptions = { dateStyle: isToday ? undefined : "medium", timeStyle: "short" } as const;
  return date.toLocaleString(document.documentElement.lang, formatOptions);
}
