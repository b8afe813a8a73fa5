import type { LiveCanvas, LogEntry } from "@gesso/client-adapter";
import { useCallback, useEffect, useRef } from "react";
import { useAsyncData } from "../ui/use-async-data.ts";

const EVENT_PAGE_SIZE = 100;
const REFRESH_THROTTLE_MS = 400;

type LoadedEvents = { events: LogEntry[]; olderCursor: string | null };

/**
 * Loads the event log, newest first. Fetches new events when the revision or the approvals change,
 * and older pages on `loadOlderEvents`.
 */
export function useEvents({ api, revision, approvals }: LiveCanvas) {
  const loadedEventsRef = useRef<LoadedEvents>({ events: [], olderCursor: null });
  const isOlderPageRequestedRef = useRef(false);
  const { value, error, reload } = useAsyncData(
    useCallback(
      async (signal): Promise<LoadedEvents> => {
        const { events, olderCursor } = loadedEventsRef.current;
        const beforeCursor = isOlderPageRequestedRef.current && olderCursor;
        const query = beforeCursor ? { before: beforeCursor } : { after: events[0]?.seq };
        const page = await api.events(
          { ...query, order: "desc", limit: EVENT_PAGE_SIZE },
          { signal },
        );
        signal.throwIfAborted();
        isOlderPageRequestedRef.current = false;
        if (beforeCursor)
          loadedEventsRef.current = {
            events: [...events, ...page.events],
            olderCursor: page.nextCursor,
          };
        // More than one page of new events would leave a gap, so discard the loaded events.
        else if (page.nextCursor)
          loadedEventsRef.current = { events: page.events, olderCursor: page.nextCursor };
        else loadedEventsRef.current = { events: [...page.events, ...events], olderCursor };
        return loadedEventsRef.current;
      },
      [api],
    ),
  );
  useEffect(() => {
    let timer: number | undefined;
    function scheduleReload(): void {
      timer ??= window.setTimeout(() => {
        timer = undefined;
        reload();
      }, REFRESH_THROTTLE_MS);
    }
    const unsubscribers = [revision.subscribe(scheduleReload), approvals.subscribe(scheduleReload)];
    return () => {
      clearTimeout(timer);
      for (const unsubscribe of unsubscribers) unsubscribe();
    };
  }, [revision, approvals, reload]);

  function loadOlderEvents(): void {
    isOlderPageRequestedRef.current = true;
    reload();
  }
  return {
    events: value?.events,
    error,
    reload,
    loadOlderEvents: value?.olderCursor ? loadOlderEvents : undefined,
  };
}
