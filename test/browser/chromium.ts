import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const EXECUTABLE_NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Launches the executable in `$CHROMIUM`, or the first on `$PATH`. No browser is downloaded. */
export function launchChromium(): Promise<Browser> {
  const { CHROMIUM, PATH = "" } = process.env;
  const candidatePaths = EXECUTABLE_NAMES.flatMap((name) =>
    PATH.split(delimiter).map((directory) => join(directory, name)),
  );
  const executablePath =
    CHROMIUM ?? candidatePaths.find((candidatePath) => existsSync(candidatePath));
  if (!executablePath)
    throw new Error(
      `None of ${EXECUTABLE_NAMES.join(", ")} is on PATH. Install Chromium, or set CHROMIUM to its executable.`,
    );
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
