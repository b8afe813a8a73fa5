import { type PresenceIdentity, parseShareLinkName } from "@gesso/protocol";
import { getMessages } from "../i18n/messages.ts";

/**
 * User hues range from orange to cyan. Red is reserved for deletions, blue for the local selection
 * and violet for agents.
 */
const MIN_HUE_DEGREES = 50;
const HUE_RANGE_DEGREES = 185;

export function getDisplayName({ person, agent, name }: PresenceIdentity): string {
  const shareLinkName = parseShareLinkName(person);
  const personName =
    shareLinkName === undefined ? (name ?? person) : shareLinkName || getMessages().guest;
  return agent === undefined ? personName : getMessages().agentDisplayName(personName);
}

/** Returns a color hashed from `person`, so every client shows the same color for a user. */
export function getIdentityColor({ person, agent }: PresenceIdentity): string {
  if (agent !== undefined) return "var(--agent-fill)";
  const hash = [...person].reduce(
    (sum, character) => (sum * 31 + character.charCodeAt(0)) % 9973,
    0,
  );
  return `oklch(0.53 0.13 ${MIN_HUE_DEGREES + (hash % HUE_RANGE_DEGREES)})`;
}
