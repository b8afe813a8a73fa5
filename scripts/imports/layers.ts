/**
 * The layers of each directory, lowest first. A subdirectory may import only from those listed before
 * it. Directories that are not named here need no particular order, but must still have no cycle.
 */
export const LAYERS: Record<string, string[]> = {
  packages: [
    "canvas-doc",
    "protocol",
    "ops",
    "rendering",
    "client-adapter",
    "server",
    "agent",
    "cli",
    "gesso",
  ],
  "packages/server/src": [
    "common",
    "yjs",
    "events",
    "storage",
    "auth",
    "rate-limit",
    "documents",
    "rooms",
    "cluster",
    "services",
    "transport",
    "maintenance",
  ],
  "packages/agent/src": [
    "i18n",
    "media",
    "targeting",
    "session",
    "execution",
    "tools",
    "planners",
    "transport",
  ],
};
