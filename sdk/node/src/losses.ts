import { shared } from "./shared";
import { warnNow } from "./warn";

const REPORT_EVERY_MS = 60_000;

const unreported = new Map<string, number>();
let quiet: NodeJS.Timeout | undefined;

/** How many spans this process has given up on sending to Lastword. */
export function droppedSpans(): number {
  return shared.dropped;
}

/** The first loss is told at once, and later ones together, once a minute. */
export function countLoss(spans: number, reason: string): void {
  if (spans === 0) return;
  shared.dropped += spans;
  unreported.set(reason, (unreported.get(reason) ?? 0) + spans);
  if (!quiet) reportLosses();
}

export function reportLosses(): void {
  clearTimeout(quiet);
  quiet = undefined;
  if (unreported.size === 0) return;
  const parts = [...unreported].map(([reason, spans]) => `${spans} as ${reason}`);
  unreported.clear();
  quiet = setTimeout(reportLosses, REPORT_EVERY_MS).unref();
  warnNow(`Spans were dropped: ${parts.join("; ")}. That makes ${shared.dropped} in this process.`);
}
