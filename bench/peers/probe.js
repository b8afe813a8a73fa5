// Preloaded into every server process, so that all are measured internally in the same way.
import { monitorEventLoopDelay } from "node:perf_hooks";

const eventLoopDelay = monitorEventLoopDelay({ resolution: 2 });

process.on("message", (command) => {
  if (command === "collect") globalThis.gc();
  if (command === "watch") eventLoopDelay.enable();
  const { user, system } = process.cpuUsage();
  process.send({
    cpuMs: (user + system) / 1000,
    rssMb: process.memoryUsage.rss() / 1e6,
    stallMs: eventLoopDelay.max / 1e6,
  });
  eventLoopDelay.reset();
});
process.channel.unref();
