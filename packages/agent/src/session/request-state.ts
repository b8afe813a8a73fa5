import type { PlanEvidence } from "@gesso/protocol";

/** A fact that the reply must state, whatever text the model generates. */
type ReplyCaveat = "placeholder" | "shadow";

type TargetSource = NonNullable<PlanEvidence["targetSource"]>;
type ExplicitTargetSource = Exclude<TargetSource, "inferred">;

/** The limit on `nodeIds` in a view operation. */
const MAX_FOCUSED_NODE_COUNT = 1000;

/** The state that accumulates across the tool calls of one user request. */
export class RequestState {
  readonly caveats = new Set<ReplyCaveat>();
  /** Operations whose approval was still pending when their tool call returned. */
  readonly pendingOperationIds = new Set<string>();
  readonly #sourceByNodeId = new Map<string, ExplicitTargetSource>();
  readonly #focusedNodeIds = new Set<string>();

  /** Records that the user selected or named `nodeIds` in this request. */
  markTargets(nodeIds: string[], source: ExplicitTargetSource): void {
    for (const id of nodeIds) this.#sourceByNodeId.set(id, source);
  }

  /** Returns `inferred` unless the user selected or named every one of `nodeIds`. */
  getTargetSource(nodeIds: string[]): TargetSource {
    const sources = new Set(nodeIds.map((id) => this.#sourceByNodeId.get(id)));
    if (!sources.size || sources.has(undefined)) return "inferred";
    return sources.has("named") ? "named" : "selected";
  }

  /** Adds `nodeIds` to the results that the viewport shows, and returns the ids to focus on. */
  addFocusedNodes(nodeIds: string[]): string[] {
    for (const id of nodeIds) this.#focusedNodeIds.add(id);
    return [...this.#focusedNodeIds].slice(-MAX_FOCUSED_NODE_COUNT);
  }
}
