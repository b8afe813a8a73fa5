import type { LogHead, RevisionFields } from "./event.ts";

export function formatRevision({ seq, at, hash }: LogHead): RevisionFields {
  return {
    canvasRevision: `${seq}-${hash.slice(0, 16)}`,
    canvasUpdatedAt: new Date(at).toISOString(),
  };
}

/** Returns the sequence number in `revision`, or undefined if `revision` is malformed. */
export function parseRevisionSequence(revision: string): number | undefined {
  const seq = /^(\d{1,15})-[0-9a-f]{16}$/.exec(revision)?.[1];
  return seq === undefined ? undefined : Number(seq);
}
