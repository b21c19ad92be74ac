import { setText } from "./dom";

const MAX_LINES = 200;

/** Keeps and shows the last lines, and follows them unless it has been scrolled up. */
export function showLines(log: HTMLElement, lines: string[]): void {
  const isAtEnd = log.scrollTop + log.clientHeight >= log.scrollHeight - 8;
  lines.splice(0, lines.length - MAX_LINES);
  setText(log, lines.join("\n"));
  if (isAtEnd) log.scrollTop = log.scrollHeight;
}
