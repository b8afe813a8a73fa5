import type { ApprovalPending, OperationResult } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import {
  proposeServerOperation,
  type ServerOperationOptions,
} from "../proposals/server-operation.ts";

/** Proposes a new event that undoes only the operation `revertedOperationId`. */
export function proposeRevert(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  revertedOperationId: string,
  options: ServerOperationOptions,
): Promise<OperationResult | ApprovalPending> {
  const fields = { operation: "revert_operation", revertedOperationId };
  return dependencies.rooms.runInTransaction(caller, canvasId, "propose", (commit, room) =>
    proposeServerOperation(commit, room, dependencies, { ...options, caller, fields }),
  );
}

/** Proposes a new event that replaces the content with the content at `revision`. */
export function proposeRestore(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { revision, ...options }: ServerOperationOptions & { revision: string },
): Promise<OperationResult | ApprovalPending> {
  const fields = { operation: "restore_revision", revision };
  return dependencies.rooms.runInTransaction(caller, canvasId, "propose", (commit, room) =>
    proposeServerOperation(commit, room, dependencies, { ...options, caller, fields }),
  );
}
