import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const PEERS_DIRECTORY = join(import.meta.dirname, "..", "peers");

/** Runs `npm ci` in `bench/peers`, unless the current lockfile is already installed. */
export function installPeers(): void {
  const lockfileHash = hash("sha256", readFileSync(join(PEERS_DIRECTORY, "package-lock.json")));
  const stampPath = join(PEERS_DIRECTORY, "node_modules", ".lockfile-hash");
  if (existsSync(stampPath) && readFileSync(stampPath, "utf8") === lockfileHash) return;
  console.error("Installing the peer servers…");
  // Every native module ships prebuilt binaries, so no install script is needed.
  execFileSync("npm", ["ci", "--ignore-scripts", "--loglevel=error"], {
    cwd: PEERS_DIRECTORY,
    stdio: ["ignore", 2, 2],
  });
  writeFileSync(stampPath, lockfileHash);
}
