import type { ChatLanguage } from "../i18n/language.ts";
import type { LocalEdit } from "../media/local-edits.ts";
import type { Intent } from "../targeting/intent.ts";

/** A user message that matched a command rule. */
export interface ChatCommand extends Intent {
  /** The original message text. */
  message: string;
  language: ChatLanguage;
  /** The substring of `message` that references the target. */
  targetPhrase?: string;
  /** The prompt, title, note or text argument, taken from the message or from the rule. */
  text?: string;
  count?: number;
  side?: "left" | "right" | "above" | "below";
  /** The substring of `message` that specifies `side`. It is removed from the image prompt. */
  sidePhrase?: string;
  localEdit?: LocalEdit;
  /** `view_center` translates the nodes as a group to the center of the user's viewport. */
  layout?: "row" | "column" | "grid" | "by_revision" | "view_center";
  relation?: "reference" | "revision";
  slotType?: "image" | "video";
  /** Whether to generate media into the new slot immediately. */
  shouldFill?: boolean;
  view?: "fit_all" | "zoom_in" | "zoom_out" | "pan_to";
}
