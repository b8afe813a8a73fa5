import type { NodeSummary } from "@gesso/protocol";

/**
 * Tracks which untrusted canvas text has reached the model, for `evidence.readUntrusted`. The
 * runtime records this, so a prompt injection cannot make the model report itself as untainted.
 */
export class TaintTracker {
  readonly #taintSourceIds = new Set<string>();
  #hasUnattributedRead = false;
  #hasIndirectExposure = false;

  /** Records that the `untrusted` fields of `nodes` were returned to the model. */
  recordNodeContent(nodes: NodeSummary[]): void {
    for (const { id, untrusted } of nodes) {
      if (Object.keys(untrusted).length) this.#taintSourceIds.add(id);
    }
  }

  /** Records canvas text that has no single source node, such as that in a rendered image. */
  recordUnattributedRead(): void {
    this.#hasUnattributedRead = true;
  }

  /** Records that canvas text may have reached the model in a node id or an earlier reply. */
  recordIndirectExposure(): void {
    this.#hasIndirectExposure = true;
  }

  /** For a plan that could apply without approval: any exposure counts, its target's text too. */
  isTainted(): boolean {
    return this.#hasIndirectExposure || this.#hasUnattributedRead || this.#taintSourceIds.size > 0;
  }

  /**
   * For a plan that always needs approval. Indirect exposure does not count, nor does the text of
   * the target if `targetIds` has exactly one.
   */
  isTaintedByOtherNodes(targetIds: string[]): boolean {
    const exemptIds = new Set(targetIds);
    if (exemptIds.size > 1) exemptIds.clear();
    return this.#hasUnattributedRead || !this.#taintSourceIds.isSubsetOf(exemptIds);
  }
}
