import { setTimeout as sleep } from "node:timers/promises";
import { getMoveUpdates, getSeedUpdate, startSeededServer } from "../harness/canvases.ts";
import { BenchmarkClient } from "../harness/client.ts";
import type { Workload } from "./workload.ts";

const [ROOM_COUNT, NODE_COUNT] = [500, 200];

export const memoryWorkload: Workload = {
  name: "memory",
  title: "500 open rooms of 200 nodes, 50 of them being edited",
  async run(definition) {
    const server = await startSeededServer(definition, NODE_COUNT, ROOM_COUNT);
    const idleSample = await server.sampleProcess("collect");
    const clients: BenchmarkClient[] = [];
    for (let roomIndex = 0; roomIndex < ROOM_COUNT; roomIndex++) {
      const client = await BenchmarkClient.open(server, `c${roomIndex}`);
      clients.push(
        await client.join(() => client.receivedBytes >= getSeedUpdate(NODE_COUNT).length),
      );
    }
    for (const move of getMoveUpdates(0, 30).slice(0, 30)) {
      for (const client of clients.slice(0, ROOM_COUNT / 10)) client.sendUpdate(move);
      await sleep(100);
    }
    const { rssMb } = await server.sampleProcess("collect");
    for (const client of clients) client.close();
    await server.stop("SIGKILL");
    return {
      "resident MB that the rooms add": rssMb - idleSample.rssMb,
      "resident MB in all": rssMb,
    };
  },
};
