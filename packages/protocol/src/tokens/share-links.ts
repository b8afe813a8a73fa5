/** Encodes a share link's id and name in its member name, so a link needs no other storage. */
export function formatShareLinkUser(id: string, name: string): string {
  return name ? `link:${id}:${name}` : `link:${id}`;
}

/** Returns the link's name, which can be empty, or undefined if `user` is not a share link. */
export function parseShareLinkName(user: string): string | undefined {
  const match = /^link:[0-9a-f]{24,32}(?::(.+))?$/su.exec(user);
  return match ? (match[1] ?? "") : undefined;
}

/** Returns true if `user` has the prefix that is reserved for share links. */
export function hasShareLinkPrefix(user: string): boolean {
  return user.startsWith("link:");
}
