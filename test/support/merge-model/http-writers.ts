import { rebaseCanvasData } from "@gesso/canvas-doc";
import { expect } from "vitest";
import { buildPlan } from "../samples.ts";
import { diffViews, flattenCanvas, getChangedKeys, hasSameOrder, isWithin } from "./cells.ts";
import { EDIT_KINDS, mutateCanvas } from "./edits.ts";
import { getEntityKey } from "./history.ts";

/** A host that edits a copy of the canvas, and saves it with `PUT`. */
export class Autosaver {
  #run;
  #options;
  #base;
  #canvasData;

  /** @param options `merge: true` lets the server merge. Otherwise a 409 is rebased and retried. */
  constructor(run, name, options) {
    this.name = name;
    this.#run = run;
    this.#options = options;
  }

  async open() {
    this.#setBase(await this.#options.user.read());
  }

  getCanvasData() {
    return this.#canvasData;
  }

  edit(choice) {
    const edited = mutateCanvas(this.#canvasData, choice, this.#run.generator);
    if (edited) this.#canvasData = edited.canvasData;
    return Boolean(edited);
  }

  /** Saves the copy. Returns the name of the case that this exercised. */
  async save() {
    const { user, merge } = this.#options;
    const { history } = this.#run;
    const { canvasData: baseData, canvasRevision, seenEdits } = this.#base;
    const [before, after] = [flattenCanvas(baseData), flattenCanvas(this.#canvasData)];
    const putCanvas = (canvasData, baseCanvasRevision) =>
      user.put("", { canvasData, baseCanvasRevision, ...(merge && { merge }) });
    const fields = { author: this.name, name: "saves", seenEdits, before, after };
    let savedData = this.#canvasData;
    let response = await putCanvas(savedData, canvasRevision);
    let caseName = response.data?.canvasData ? "saveWithMerge" : "saveOnCurrentBase";
    if (response.status === 409 && !merge) {
      const latest = response.error.details;
      savedData = rebaseCanvasData(baseData, savedData, latest.canvasData, {
        textFields: ["prompt"],
      });
      // The 409 response showed the latest canvas to this host, so its writes replace those values.
      fields.seenEdits = history.acknowledgedEdits;
      fields.seenView = flattenCanvas(latest.canvasData);
      fields.writes = this.#getRebasedWrites(before, after, latest.canvasData, savedData);
      response = await putCanvas(savedData, latest.canvasRevision);
      caseName = "saveAfterRebase";
    }
    expect(response.error?.message, `${this.name} at step ${history.step}`).toBeUndefined();
    const { conflicts = [] } = response.data;
    // Unlike a tab's edit, a rejected one is not stored, so an undo of the deletion lacks it.
    const rejectedKeys = conflicts
      .filter(({ path, currentValue }) => path === "" && currentValue === undefined)
      .map(getEntityKey);
    const edit = history.createEdit({
      ...fields,
      isSave: true,
      baseEdits: seenEdits,
      rejectedKeys,
    });
    history.acknowledgeEdit(edit, this.#run.requestSession);
    for (const conflict of conflicts) history.addConflict(this.name, conflict);
    this.#setBase({ canvasData: savedData, ...response.data });
    return caseName;
  }

  #setBase({ canvasData, canvasRevision }) {
    const seenEdits = new Set(this.#run.history.acknowledgedEdits);
    this.#base = { canvasData, canvasRevision, seenEdits };
    this.#canvasData = canvasData;
  }

  /** Applies the documented rule that what one side removed and the other changed is kept. */
  #getRebasedWrites(base, edited, latestData, rebasedData) {
    const [latest, rebased] = [flattenCanvas(latestData), flattenCanvas(rebasedData)];
    const hasKey = (view, key) =>
      view.cells.has(key) || view.objectKeys.has(key) || view.textKeys.has(key);
    const hasChanged = (view, key) =>
      hasKey(view, key) &&
      ([
        ...getChangedKeys(base, view),
        ...base.objectKeys.symmetricDifference(view.objectKeys),
      ].some((changedKey) => isWithin(changedKey, key)) ||
        [...base.sequences].some(
          ([listKey, sequence]) =>
            isWithin(listKey, key) && !hasSameOrder(sequence, view.sequences.get(listKey)),
        ));
    const yieldsToChange = ({ key, kind, value }) =>
      kind === "register" && value === undefined && hasChanged(latest, key);
    let writes = diffViews(base, edited).filter((write) => !yieldsToChange(write));
    const containerKeys = [...base.cells.keys()].filter(
      (key) => base.cells.get(key).kind === "container",
    );
    for (const key of [...containerKeys, ...base.objectKeys, ...base.textKeys]) {
      if (!hasKey(rebased, key)) continue;
      if (!hasKey(edited, key) && hasChanged(latest, key))
        writes = writes.filter((write) => !isWithin(write.key, key));
      if (hasKey(latest, key) || !hasChanged(edited, key)) continue;
      // The host recreates the container from its own copy, which replaces all of its cells.
      const knownCells = [...this.#run.history.writesByKey.values()].map(([write]) => write);
      const replacements = [...knownCells, ...writes]
        .filter((write) => isWithin(write.key, key))
        .map((write) => ({ ...write, value: edited.cells.get(write.key)?.value, isImplied: true }));
      writes = [
        ...new Map([...writes, ...replacements].map((write) => [write.key, write])).values(),
      ];
    }
    return writes;
  }
}

/** An agent that reads the current canvas and proposes a plan, which the owner approves. */
export class AgentWriter {
  name = "agent";
  #run;
  #options;

  constructor(run, options) {
    this.#run = run;
    this.#options = options;
  }

  getCanvasData() {
    return this.#run.stored.canvasData;
  }

  async edit(choice) {
    const { history, generator, stored } = this.#run;
    const { agent, owner } = this.#options;
    const { toPlan } = EDIT_KINDS[choice.name];
    const edited = toPlan && mutateCanvas(stored.canvasData, choice, generator);
    const fields = edited && toPlan(edited.node);
    if (!fields) return false;
    const { canvasRevision: baseCanvasRevision } = stored;
    const plan = buildPlan(fields.operation, {
      sourceNodeIds: [choice.nodeId],
      baseCanvasRevision,
      ...fields,
    });
    expect((await agent.propose(plan)).error).toBeUndefined();
    for (const approval of await owner.approvals()) await owner.decide(approval);
    expect(await owner.operation(plan.operationId)).toMatchObject({ state: "verified" });
    const edit = history.createEdit({
      author: this.name,
      name: plan.operation,
      seenEdits: history.acknowledgedEdits,
      before: flattenCanvas(stored.canvasData),
      after: flattenCanvas(edited.canvasData),
    });
    history.acknowledgeEdit(edit, this.#run.requestSession);
    return true;
  }
}
