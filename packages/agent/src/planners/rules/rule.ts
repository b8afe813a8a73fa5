import type { ChatLanguage } from "../../i18n/language.ts";
import type { ChatCommand } from "../command.ts";

/** Maps regex patterns in each language to a command. A pattern must match the whole message. */
export interface CommandRule extends Record<ChatLanguage, string[]> {
  command: Pick<ChatCommand, "action"> & Partial<ChatCommand>;
  /** Derives further command fields from the rule's own capture groups. */
  parseGroups?(groups: Record<string, string | undefined>): Partial<ChatCommand>;
}
