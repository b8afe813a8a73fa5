import type { Slot } from "@gesso/canvas-doc";
import { needsApproval } from "@gesso/client-adapter";
import type { NodeSummary } from "@gesso/protocol";
import type { Session } from "../session/session.ts";
import { doesClientInsertMedia } from "./submit-plan.ts";
import type { ToolCall } from "./tool-call.ts";

/**
 * Keeps a slot's status at `generating` by renewing a lease. If this process crashes, the lease
 * expires and the status reads as `failed`.
 */
export class SlotLease {
  #renewalTimer: NodeJS.Timeout | undefined;
  /** Serializes status writes, so that a renewal cannot commit after the final status. */
  #writeQueue: Promise<unknown> = Promise.resolve();
  #leasedSlot: NodeSummary | undefined;
  readonly #session: Session;
  readonly #call: ToolCall;

  constructor(session: Session, call: ToolCall) {
    this.#session = session;
    this.#call = call;
  }

  async acquire(slot: NodeSummary): Promise<void> {
    const { access, leaseMs = 60_000 } = this.#session;
    const isShadowMode = access.writebackMode === "operation_shadow";
    if (isShadowMode || doesClientInsertMedia(this.#session)) return;
    if (!access.operations.includes("update_slot")) return;
    this.#leasedSlot = slot;
    this.#renewalTimer = setInterval(
      () => void this.#writeStatus("generating", leaseMs),
      leaseMs / 3,
    );
    await this.#writeStatus("generating", leaseMs);
  }

  /** Stops renewal without writing a status: `fill_slot` sets `completed`. */
  async stopRenewal(): Promise<void> {
    clearInterval(this.#renewalTimer);
    await this.#writeQueue;
  }

  /** Ends the lease without a result. Writes `failed` if `hasFailed`, else the previous status. */
  async release(hasFailed: boolean): Promise<void> {
    await this.stopRenewal();
    const previousStatus = this.#leasedSlot?.slot?.filledNodeIds.length ? "completed" : "empty";
    await this.#writeStatus(hasFailed ? "failed" : previousStatus);
    this.#leasedSlot = undefined;
  }

  /** Restores `completed`, which a renewal may have overwritten after another attempt's fill. */
  async markCompleted(): Promise<void> {
    await this.#writeStatus("completed");
  }

  /** Best effort: the status is informational, so a failed write must not discard the result. */
  #writeStatus(status: Slot["status"], leaseMs?: number): Promise<unknown> {
    const { canvas, runId, readSet } = this.#session;
    const targetSlotId = this.#leasedSlot?.id;
    if (targetSlotId === undefined) return this.#writeQueue;
    const evidence = { runId, toolCallId: this.#call.id.slice(0, 256) || undefined };
    readSet.recordWrite([targetSlotId]);
    this.#writeQueue = this.#writeQueue
      .then(() =>
        canvas.propose({ operation: "update_slot", targetSlotId, status, leaseMs, evidence }),
      )
      .then((response) =>
        needsApproval(response) ? canvas.cancel(response.operationId) : undefined,
      )
      .catch(() => {});
    return this.#writeQueue;
  }
}
