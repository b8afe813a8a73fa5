import { uuidv4 } from "lib0/random";

/** Returns `prefix` with a random UUID. `crypto.randomUUID` requires a secure context. */
export function generateId(prefix: string): string {
  return `${prefix}_${uuidv4().replaceAll("-", "")}`;
}

/** Makes the property `Id` optional in each member of the union `Plan`. */
export type WithOptionalId<Plan, Id extends string> = Plan extends unknown
  ? Omit<Plan, Id> & Partial<Record<Id, string>>
  : never;
