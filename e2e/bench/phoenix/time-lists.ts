import type { TimeWindow } from "@/lib/base/time";
import { percentile, type Timing } from "../scale/reads";
import type { Lister, PageRequest } from "./lists";
import type { Question } from "./questions";

const ROWS = 50;
const REPEATS = 20;

export interface Answer {
  /** The name of the quickest way to ask. */
  way: string;
  timings: Timing[];
  /** Every trace that matches, from all pages. */
  traceIds: Set<string>;
}

async function allMatches(url: string, list: Lister, request: PageRequest): Promise<Set<string>> {
  const traceIds = new Set<string>();
  for (let page = await list(url, request); page; ) {
    for (const id of page.traceIds) traceIds.add(id);
    page = page.next ? await list(url, { ...request, cursor: page.next }) : null;
  }
  return traceIds;
}

/** Each request's range is a little different, so that no cache of whole answers could serve it. */
async function timeFirstPage(url: string, list: Lister, request: PageRequest): Promise<Timing[]> {
  if (!(await list(url, request))) return [];
  const timings: Timing[] = [];
  for (let repeat = 1; repeat <= REPEATS; repeat++) {
    const window = { ...request.window, from: new Date(+request.window.from - repeat * 1000) };
    const began = performance.now();
    await list(url, { ...request, window });
    timings.push({ path: request.question.kind, ms: performance.now() - began });
  }
  return timings;
}

/** Times the first page in each way there is, and keeps the one with the lowest median. */
export async function answer(
  url: string,
  lists: Record<string, Lister>,
  question: Question,
  window: TimeWindow,
): Promise<Answer> {
  const ways: Omit<Answer, "traceIds">[] = [];
  for (const [way, list] of Object.entries(lists)) {
    const timings = await timeFirstPage(url, list, { question, window, limit: ROWS });
    if (timings.length > 0) ways.push({ way, timings });
  }
  const [quickest] = ways.sort((a, b) => percentile(a.timings, 0.5) - percentile(b.timings, 0.5));
  return { ...quickest, traceIds: await allMatches(url, lists[quickest.way], { question, window, limit: 500 }) };
}
