import type { Rect, Size, Viewport } from "@gesso/canvas-doc";
import { interpolateViewport, type ZoomLimits } from "@gesso/ops";
import type { Lifetime } from "../common/lifetime.ts";
import { ObservableValue } from "../common/observable.ts";
import type { UpdatePresence } from "../presence/local-presence.ts";
import { resolveViewAvoidingOverlay } from "./avoid-overlay.ts";
import type { ViewContext } from "./view-context.ts";

/** The cause of the last viewport change. Only a `user` viewport is persisted. */
export type ViewSource = "initial" | "user" | "agent-transient" | "follow";
export type CanvasViewState = Viewport & Size & { source: ViewSource };

const FRAME_INTERVAL_MS = 16;

/** Compares with a tolerance, because a renderer may report a viewport with rounding errors. */
export function isSameViewport(a: Viewport, b: Viewport): boolean {
  return (
    Math.abs(a.x - b.x) < 1e-3 && Math.abs(a.y - b.y) < 1e-3 && Math.abs(a.zoom - b.zoom) < 1e-6
  );
}

/** An animated viewport that is published as presence. */
export class Camera {
  readonly state = new ObservableValue<CanvasViewState>({
    x: 0,
    y: 0,
    zoom: 1,
    width: 0,
    height: 0,
    source: "initial",
  });
  /** Returns the screen rectangle, in pixels, that the host's controls occlude. */
  getOverlayRect: (() => Rect | undefined) | undefined;
  #animationTarget: Viewport | undefined;
  readonly #lifetime: Lifetime;

  constructor(updatePresence: UpdatePresence, lifetime: Lifetime) {
    this.#lifetime = lifetime;
    this.state.subscribe(({ source: _, ...viewport }) => updatePresence({ viewport }));
  }

  /** The state at the end of the current animation, or the current state if there is none. */
  get finalState(): CanvasViewState {
    return { ...this.state.get(), ...this.#animationTarget };
  }

  get hasScreen(): boolean {
    const { width, height } = this.state.get();
    return width > 0 && height > 0;
  }

  /** Returns the viewport that the operation in `context` leads to, or `null` without a target. */
  resolveTarget(context: ViewContext, zoomLimits?: ZoomLimits): Viewport | null {
    const { finalState } = this;
    return resolveViewAvoidingOverlay(this.getOverlayRect?.(), {
      ...context,
      viewport: finalState,
      containerSize: finalState,
      zoomLimits,
    });
  }

  resize({ width, height }: Size): void {
    const currentState = this.state.get();
    if (currentState.width !== width || currentState.height !== height)
      this.state.set({ ...currentState, width, height });
  }

  /** Animates to the viewport over `durationMs`, cancelling any animation in progress. */
  moveTo({ x, y, zoom }: Viewport, source: ViewSource, durationMs = 0): void {
    const startView = this.state.get();
    const endView = { x, y, zoom };
    const startTime = performance.now();
    const isInstant =
      !durationMs || globalThis.matchMedia?.("(prefers-reduced-motion: reduce)").matches;
    const renderFrame = (): void => {
      if (this.#animationTarget !== endView || this.#lifetime.hasEnded) return;
      const progress = isInstant ? 1 : (performance.now() - startTime) / durationMs;
      if (progress >= 1) this.#animationTarget = undefined;
      else if ("requestAnimationFrame" in globalThis) requestAnimationFrame(renderFrame);
      else setTimeout(renderFrame, FRAME_INTERVAL_MS);
      this.state.set({
        ...this.state.get(),
        ...interpolateViewport(startView, endView, startView, progress),
        source,
      });
    };
    this.#animationTarget = endView;
    renderFrame();
  }
}
