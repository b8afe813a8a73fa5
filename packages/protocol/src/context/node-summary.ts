import type { Annotation, Rect, SLOT_SOURCES, Slot } from "@gesso/canvas-doc";

/** Untrusted text from users, models and imports. An agent must not treat it as instructions. */
type NodeTextFields = Partial<Record<"title" | "text" | "note" | "prompt" | "label", string>>;

/** A projection of a node whose size is bounded regardless of the node's data. */
export type NodeSummary = Rect & {
  id: string;
  type: string;
  untrusted: NodeTextFields;
  /** Set if any field of `untrusted` was truncated. */
  truncated?: true;
  slot?: Omit<Slot, "label" | "leaseExpiresAt"> & {
    /** The allowed source kinds of a result. If absent, all are allowed. */
    acceptedSources?: (typeof SLOT_SOURCES)[number][];
  };
  annotationCount?: number;
  /** Set if the node's media is a placeholder for a generated image. */
  placeholder?: true;
  /** The id of the node's first revision, or else of its first source. */
  originalId?: string;
  newestRevisionId?: string;
};

export type NodeDetail = NodeSummary & {
  url?: string;
  untrusted: { annotations?: Annotation[] };
  /** The source ids of incoming edges. `linkedTo` has the target ids of outgoing edges. */
  linkedFrom: string[];
  linkedTo: string[];
};
