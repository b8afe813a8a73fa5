import { computeBounds } from "@gesso/canvas-doc";
import { type AgentPresenceConnection, connectAgentPresence } from "@gesso/client-adapter";
import { getActivityLabel } from "../../i18n/activities.ts";
import type { Session } from "../../session/session.ts";
import type { RunProgress } from "../../session/settings.ts";

const MAX_ACTIVITY_NODE_COUNT = 100;
/** Lets the viewport of a user who follows the agent reach the result before presence ends. */
const CLOSE_DELAY_MS = 1500;

/** Publishes a run's progress as the agent's activity and viewport. Failures never fail the run. */
export class RunPresence {
  readonly #session: Session;
  readonly #connection: AgentPresenceConnection;
  /** Serializes node lookups, so that viewport updates are published in progress order. */
  #focusQueue: Promise<void> = Promise.resolve();

  constructor(session: Session) {
    this.#session = session;
    this.#connection = connectAgentPresence(session.canvas);
  }

  showProgress({ state, tool, nodeIds: allNodeIds }: RunProgress): void {
    const nodeIds = allNodeIds?.slice(0, MAX_ACTIVITY_NODE_COUNT);
    const { language = "en", attention } = this.#session;
    this.#connection.setActivity({ text: getActivityLabel(state, tool)[language], nodeIds });
    if (nodeIds?.length) {
      this.#focusQueue = this.#focusQueue.then(() => this.#focusNodes(nodeIds)).catch(() => {});
    } else if (attention?.viewport && !this.#connection.hasViewport()) {
      this.#connection.setViewport(attention.viewport);
    }
  }

  close(): void {
    this.#connection.setActivity(undefined);
    setTimeout(() => this.#connection.close(), CLOSE_DELAY_MS).unref();
  }

  async #focusNodes(nodeIds: string[]): Promise<void> {
    const bounds = computeBounds((await this.#session.canvas.lookup(nodeIds)).nodes);
    if (bounds) this.#connection.focusBounds(bounds);
  }
}
