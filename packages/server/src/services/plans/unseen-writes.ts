import {
  type Actor,
  type CanvasModel,
  type Field,
  getEditedField,
  isSameActor,
  isWithinField,
  NOTE_FIELD,
  ROOT_FIELD,
} from "@gesso/canvas-doc";
import { getPlanOperation, isEmptyValue, type NodeField } from "@gesso/ops";
import type { TypedEvent } from "../../events/event.ts";
import type { Commit } from "../../rooms/commit.ts";
import { listWrittenEntries } from "../../yjs/written-entries.ts";
import { type EventHeader, scanNodeEvents } from "./node-events.ts";

/** Bounds the work for one request. A value whose writer is still unknown then counts as unseen. */
const MAX_INSPECTED_EVENTS = 1000;

/** The sequence numbers of each canvas's imports, whose details are too large to load repeatedly. */
const importSeqsByCanvas = new WeakMap<CanvasModel, Set<number>>();

/** Returns who wrote `value` in one event, or undefined if the event does not decide that. */
type WriterLookup = (value: NodeField) => "person" | "agent" | undefined;

/** Finds the values that a person wrote and the agent `actor` has not seen, for one request. */
export class UnseenWriteFinder {
  readonly #commit: Commit;
  readonly #actor: Actor;
  #inspectedEventCount = 0;

  constructor(commit: Commit, actor: Actor) {
    this.#commit = commit;
    this.#actor = actor;
  }

  /** Returns one of `values` that a person wrote after `baseSeq`, which is 0 without a base. */
  async findUnseenValue(values: NodeField[], baseSeq: number): Promise<NodeField | undefined> {
    const pendingValuesById = Map.groupBy(values, ({ id }) => id);
    for await (const event of scanNodeEvents(this.#commit, pendingValuesById, baseSeq)) {
      const getWriter =
        ++this.#inspectedEventCount > MAX_INSPECTED_EVENTS
          ? () => "person"
          : await this.#loadWriterLookup(event, baseSeq);
      for (const id of event.nodeIds) {
        const nodeValues = pendingValuesById.get(id) ?? [];
        const unseenValue = nodeValues.find((value) => getWriter(value) === "person");
        if (unseenValue) return unseenValue;
        const pendingValues = nodeValues.filter((value) => !getWriter(value));
        if (pendingValues.length) pendingValuesById.set(id, pendingValues);
        else pendingValuesById.delete(id);
      }
    }
    return undefined;
  }

  async #loadWriterLookup({ seq, kind }: EventHeader, baseSeq: number): Promise<WriterLookup> {
    const commit = this.#commit;
    const canvas = await commit.getDocument();
    const range = { after: seq - 1, until: seq };
    if (kind === "edit") {
      const update =
        commit.events.find((event) => event.seq === seq)?.update ??
        (await commit.log.listUpdates(commit.record.key, range))[0]?.update;
      const entries = listWrittenEntries(canvas, update as Uint8Array);
      const nodeEntries = entries.filter((entry) => entry.kind === "node");
      return (value) =>
        nodeEntries.some((entry) => overlapsValue(entry, value)) ? "person" : undefined;
    }
    // An initial title or setting is a default, such as a file name. A note is a person's writing.
    const getInitialWriter: WriterLookup = ({ field }) =>
      baseSeq || field === NOTE_FIELD ? "person" : undefined;
    if (kind === "created") return getInitialWriter;
    // A checkpoint does not record who wrote its content.
    if (kind !== "plan") return () => "person";

    const importSeqs = importSeqsByCanvas.getOrInsertComputed(canvas, () => new Set());
    if (!importSeqs.has(seq)) {
      const event = (await commit.getEventsInRange(range))[0] as TypedEvent<"plan">;
      if (event.detail.plan.operation !== "import_canvas")
        return createPlanLookup(event, this.#actor);
      importSeqs.add(seq);
    }
    return getInitialWriter;
  }
}

function createPlanLookup(event: TypedEvent<"plan">, actor: Actor): WriterLookup {
  const { plan, changes } = event.detail;
  const writes = changes.flatMap((change) => {
    if (change.kind !== "node" && change.kind !== "field" && change.kind !== "annotation")
      return [];
    const field: Field = change.kind === "node" ? ROOT_FIELD : getEditedField(change);
    return { id: change.id, field, wasEmpty: isEmptyValue(change.before) };
  });
  // A revert or a restore writes back values that a person may have written.
  if (event.agent === undefined || getPlanOperation(plan).contract.sideEffect === "history") {
    const writer = event.agent === undefined ? "person" : undefined;
    return (value) => (writes.some((write) => overlapsValue(write, value)) ? writer : undefined);
  }
  // Another agent's replacement can contain a person's words, which `actor` has still not seen.
  const conclusiveWrites = writes.filter(({ wasEmpty }) => wasEmpty || isSameActor(event, actor));
  return ({ id, field }) =>
    conclusiveWrites.some((write) => write.id === id && isWithinField(field, write.field))
      ? "agent"
      : undefined;
}

function overlapsValue(a: NodeField, b: NodeField): boolean {
  return a.id === b.id && (isWithinField(a.field, b.field) || isWithinField(b.field, a.field));
}
