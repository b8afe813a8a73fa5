import { ALL_OPERATIONS, getDisabledReason } from "@gesso/ops";
import type { AgentAccess } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { getRole, isAuthorized } from "../../auth/permissions.ts";
import type { ServiceDependencies } from "../dependencies.ts";

/** Intersects the caller's role, token scope and delegation with the server's policy. */
export async function getAgentAccess(
  { rooms, policy }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
): Promise<AgentAccess> {
  const { state } = await rooms.getAuthorizedRecord(caller, canvasId, "read");
  const delegation = state.delegations.find(({ id }) => id === caller.delegationId);
  const canPropose = isAuthorized(caller, state, "propose");
  const operations = ALL_OPERATIONS.filter(
    ({ name, contract }) =>
      canPropose &&
      contract.tier !== "critical" &&
      !getDisabledReason(policy, name) &&
      (delegation?.operations?.includes(name) ?? true),
  );
  return {
    person: caller.person,
    agent: caller.agent,
    role: getRole(state, caller.person),
    operations: operations.map(({ name }) => name),
    upload: isAuthorized(caller, state, "upload"),
    steer: isAuthorized(caller, state, "controlView") && policy.canvasAgentViewOperationEnabled,
    annotationEdits: policy.canvasAgentAnnotationEditEnabled,
    writebackMode: policy.canvasAgentWritebackMode,
  };
}
