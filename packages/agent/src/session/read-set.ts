import type { NodeSummary } from "@gesso/protocol";

interface NodeRead {
  revision: string;
  /** The model call that requested the read. The model sees the result only in its next call. */
  modelCallId?: string;
  /** The read that the model had seen when it made that call. */
  previousRead?: NodeRead;
  /** True once the agent has written to the node, so that `revision` precedes that write. */
  isSuperseded?: boolean;
}

/**
 * The revision at which the model last read each node. A plan's base revision comes from here, and
 * never from the model, so that the server can detect a write based on a stale read.
 */
export class ReadSet {
  readonly #readsByNodeId = new Map<string, NodeRead>();

  get size(): number {
    return this.#readsByNodeId.size;
  }

  /** Records that `nodeIds` were read at `revision`, replacing any earlier read of them. */
  recordRead(revision: string, nodeIds: string[], modelCallId?: string): void {
    for (const id of nodeIds) {
      const seenRead = this.#getSeenRead(id, modelCallId);
      const previousRead = seenRead && { ...seenRead, previousRead: undefined };
      this.#readsByNodeId.set(id, { revision, modelCallId, previousRead });
    }
  }

  /** Records a read of those of `nodes` that have no truncated text. */
  recordCompleteNodes(revision: string, nodes: NodeSummary[], modelCallId?: string): void {
    const nodeIds = nodes.filter(({ truncated }) => !truncated).map(({ id }) => id);
    this.recordRead(revision, nodeIds, modelCallId);
  }

  /** Records the agent's own write to `nodeIds`. It does not advance their base. */
  recordWrite(nodeIds: string[]): void {
    for (const id of nodeIds) {
      const nodeRead = this.#readsByNodeId.get(id);
      for (const read of [nodeRead, nodeRead?.previousRead]) if (read) read.isSuperseded = true;
    }
  }

  /**
   * Returns the revision of the oldest read of `targetIds`, or undefined if any is unread.
   *
   * @param modelCallId The model call that made the plan. Its own reads do not count.
   * @param isCheckedByField False if the server would report the agent's own later write as a
   * conflict. Such a node then counts as unread.
   */
  getBaseRevision(
    targetIds: string[],
    modelCallId: string | undefined,
    isCheckedByField: boolean,
  ): string | undefined {
    const revisions = targetIds.flatMap((id) => {
      const nodeRead = this.#getSeenRead(id, modelCallId);
      return nodeRead && (isCheckedByField || !nodeRead.isSuperseded) ? nodeRead.revision : [];
    });
    if (revisions.length < targetIds.length) return undefined;
    // A revision starts with its sequence number.
    return revisions.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))[0];
  }

  #getSeenRead(id: string, modelCallId: string | undefined): NodeRead | undefined {
    const nodeRead = this.#readsByNodeId.get(id);
    return modelCallId && nodeRead?.modelCallId === modelCallId ? nodeRead.previousRead : nodeRead;
  }
}
