import type { VerificationResult } from "@gesso/server";
import { EXIT_CODES } from "./exit-codes.ts";
import { printJson, printLine, showProgress } from "./output.ts";

interface ReportOptions<V> {
  json?: boolean;
  verb: "checked" | "copied";
  /** Formats the command-specific count for a canvas that passed verification. */
  formatDetail(result: V): string;
}

/** Prints each result as it arrives, and sets a failure exit code if any canvas is corrupt. */
export async function printVerificationResults<V extends VerificationResult>(
  results: AsyncIterable<V> | Iterable<V>,
  { json, verb, formatDetail }: ReportOptions<V>,
): Promise<void> {
  let [canvasCount, corruptCount] = [0, 0];
  const formatSummary = (): string => `Canvases ${verb}: ${canvasCount}. Corrupt: ${corruptCount}.`;
  showProgress(formatSummary());
  for await (const result of results) {
    const { key, events, fault } = result;
    if (json) printJson(result);
    else if (fault) printLine(`BAD  ${key}: event ${fault.seq} ${fault.problem}`);
    else printLine(`ok   ${key}: events ${events}, ${formatDetail(result)}`);
    canvasCount++;
    if (fault) corruptCount++;
    showProgress(formatSummary());
  }
  if (!json) printLine(formatSummary());
  if (corruptCount) process.exitCode = EXIT_CODES.failure;
}
