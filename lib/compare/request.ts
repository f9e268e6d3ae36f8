import { denominatorOf, parseFilter, type TraceFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { href } from "@/lib/model/links";
import { withValues } from "@/lib/model/own-dimensions";
import type { CompareRequest } from "./types";

/** A project's own dimensions can be compared too. */
export const COMPARED_DIMENSIONS = ["release", "model", "prompt_version"] as const;
export const DEFAULT_BY = "release";
export const DEFAULT_MARGIN = 0.02;
const MAX_VALUE_LENGTH = 1000;

function parseMargin(text: string | null): number {
  if (!text) return DEFAULT_MARGIN;
  const margin = text.trim() ? Number(text) : Number.NaN;
  if (margin >= 0 && margin < 1) return margin;
  const advice = "Give a difference of rates that is at least 0 and under 1, such as 0.02 for 2 points.";
  throw new FilterError("margin", `"${text.slice(0, 100)}" is not a valid margin. ${advice}`);
}

function parseValue(query: URLSearchParams, key: string): string | null {
  const [value = null, another] = new Set(query.getAll(key).filter(Boolean));
  if (another) throw new FilterError(key, `Give one ${key}.`);
  if (value && (value.length > MAX_VALUE_LENGTH || value.includes("\0"))) {
    throw new FilterError(key, `${key} takes at most ${MAX_VALUE_LENGTH} characters, and no NUL.`);
  }
  return value;
}

/** A request that may lack its candidate, as the page's does at first. */
export type CompareChoices = Omit<CompareRequest, "candidate"> & { candidate: string | null };

/** The one parser for the page and the API. Throws a FilterError. `compareRuns` checks `by` against the project. */
export function parseCompareChoices(source: URLSearchParams | string): CompareChoices {
  const query = new URLSearchParams(source);
  const [candidate, baseline] = [parseValue(query, "candidate"), parseValue(query, "baseline")];
  if (candidate && candidate === baseline) {
    throw new FilterError("baseline", `The baseline and the candidate are both "${candidate}". Give two values.`);
  }
  const [by, margin] = [parseValue(query, "by") ?? DEFAULT_BY, parseMargin(parseValue(query, "margin"))];
  return { by, candidate, baseline, margin, filter: parseFilter(query) };
}

export function parseCompareRequest(source: URLSearchParams | string): CompareRequest {
  const { candidate, ...choices } = parseCompareChoices(source);
  if (!candidate) throw new FilterError("candidate", "Give the value to judge, such as candidate=v42.");
  return { ...choices, candidate };
}

export function compareHref(
  project: string,
  { by = DEFAULT_BY, candidate, baseline, margin = DEFAULT_MARGIN, filter }: Partial<CompareChoices>,
): string {
  return href("/compare", project, filter, {
    by: by === DEFAULT_BY ? null : by,
    candidate,
    baseline,
    margin: margin === DEFAULT_MARGIN ? null : `${margin}`,
  });
}

/** Without the filters that pick runs by their side, or by how or when they ended. */
export function unbiased({ filter, by }: Pick<CompareRequest, "filter" | "by">): TraceFilter {
  return { ...withValues(denominatorOf(filter), { [by]: [] }), at: "start" };
}
