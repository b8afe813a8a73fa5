import type { ServerDefinition } from "../harness/servers.ts";

/** The results of one run, by name. Higher is better if the name contains "/s", else lower. */
export type Measurements = Record<string, number>;

export interface Workload {
  name: string;
  title: string;
  /** Defaults to `syncServers`. */
  servers?: ServerDefinition[];
  run(definition: ServerDefinition): Promise<Measurements>;
}
