const { stderr } = process;

/** Prevents terminal escape sequence injection through user-controlled text. */
const replaceControlCharacters = (text: string): string => text.replace(/\p{Cc}/gu, "\uFFFD");

/** Shows a progress line that the next output overwrites. Does nothing unless stderr is a TTY. */
export function showProgress(text: string): void {
  if (!stderr.isTTY) return;
  stderr.clearLine(0);
  stderr.write(`${replaceControlCharacters(text).slice(0, (stderr.columns || 80) - 1)}\r`);
}

export function clearProgress(): void {
  if (stderr.isTTY) stderr.clearLine(0);
}

/** Prints one line of the command's result to stdout. */
export function printLine(line: string): void {
  clearProgress();
  console.log(replaceControlCharacters(line));
}

export function printJson(value: unknown): void {
  clearProgress();
  console.log(JSON.stringify(value));
}

/** Prints a warning or an error message to stderr. */
export function printDiagnostic(line: string): void {
  clearProgress();
  console.error(replaceControlCharacters(line));
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
