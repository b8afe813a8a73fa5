/** These fields of a slot track a generation in progress. They are not content that a person wrote. */
export function isSlotStateField(field: string): boolean {
  return field === "data.status" || field === "data.leaseExpiresAt";
}
