export type ChatLanguage = "zh" | "en";

/** A message with a translation for each supported language. */
export type LocalizedText = Record<ChatLanguage, string>;

export function detectChatLanguage(text: string): ChatLanguage {
  return /\p{Script=Han}/u.test(text) ? "zh" : "en";
}
