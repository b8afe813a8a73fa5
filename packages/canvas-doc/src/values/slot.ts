import { type CanvasNode, textField } from "./node.ts";

export const SLOT_TYPES = ["image", "video", "ui-screen"] as const;
export const SLOT_STATUSES = ["empty", "generating", "completed", "failed"] as const;
export const FILL_POLICIES = ["replace-empty", "append-version", "replace-existing"] as const;
export const SLOT_SOURCES = ["text", "image", "selection", "annotation"] as const;

export type Slot = {
  slotType: (typeof SLOT_TYPES)[number];
  status: (typeof SLOT_STATUSES)[number];
  fillPolicy: (typeof FILL_POLICIES)[number];
  label?: string;
  filledNodeIds: string[];
  /** When `status` changes from `generating` to `failed`, in milliseconds since the Unix epoch. */
  leaseExpiresAt?: number;
};

export function isSlot(node: CanvasNode): boolean {
  return node.type === "agent-slot";
}

/** Reads a slot's fields, with defaults for missing or invalid ones. `now` decides lease expiry. */
export function readSlot({ data }: CanvasNode, now: number): Slot {
  const status = parseChoice(SLOT_STATUSES, data.status);
  const storedExpiry = status === "generating" ? data.leaseExpiresAt : undefined;
  const leaseExpiresAt = typeof storedExpiry === "number" ? storedExpiry : undefined;
  return {
    slotType: parseChoice(SLOT_TYPES, data.slotType),
    status: leaseExpiresAt !== undefined && leaseExpiresAt <= now ? "failed" : status,
    fillPolicy: parseChoice(FILL_POLICIES, data.fillPolicy),
    label: textField(data, "label"),
    filledNodeIds: (data.filledNodeIds as string[] | undefined) ?? [],
    leaseExpiresAt,
  };
}

/**
 * Returns `node`, or a copy with the status `failed` if it is a slot whose lease expired by `now`.
 */
export function applySlotLeaseExpiry(node: CanvasNode, now: number): CanvasNode {
  if (!isSlot(node) || node.data.status !== "generating") return node;
  const { status } = readSlot(node, now);
  return status === "generating" ? node : { ...node, data: { ...node.data, status } };
}

function parseChoice<T extends string>(choices: readonly [T, ...T[]], value: unknown): T {
  return choices.find((choice) => choice === value) ?? choices[0];
}
