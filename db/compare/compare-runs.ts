import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { judge } from "@/lib/compare/judge";
import { COMPARED_DIMENSIONS, unbiased } from "@/lib/compare/request";
import { type Findings, notesOf, sentenceOf } from "@/lib/compare/sentences";
import { cellsOf, type Listed, type RunTally, routesOf, sideOf, usualValue, valuesOf } from "@/lib/compare/sides";
import type { CompareRequest, Comparison, Side } from "@/lib/compare/types";
import { MAX_VALUES, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { dimensionNamed, withValues } from "@/lib/model/own-dimensions";
import { totalOf } from "@/lib/model/rates";
import { resolveTime } from "@/lib/model/time-range";
import { RUN_ENDINGS } from "@/lib/outcome/endings";
import type { Spending } from "@/lib/prices/cost";
import type { QueryScope } from "../core/scope";
import { tallyEntries } from "../counts/tally";
import { readPerRun } from "./per-run";

const MOST_ROUTES = 10;
const MOST_VALUES = 50;

type Tallies = (RunTally & Spending)[];
interface Runs extends Listed {
  tallies: Tallies;
}

export async function tallyRuns(
  scope: QueryScope,
  by: string,
  filter: TraceFilter,
  bucketMs?: number,
): Promise<Tallies> {
  const column = dimensionNamed(scope.project, by, COMPARED_DIMENSIONS, "by");
  const tallies = await tallyEntries(scope, filter, {
    by: [column, "service", "operation", "ending"],
    unit: "run",
    bucketMs,
  });
  return tallies.map((tally) => ({ ...tally, value: tally[column] ?? NO_VALUE }));
}

/** By the hour, and by the minute from the candidate's first hour on, as far back as minutes are counted. */
async function tallyInTime(scope: QueryScope, { by, candidate }: CompareRequest, both: TraceFilter): Promise<Tallies> {
  const hourly = await tallyRuns(scope, by, both, HOUR_MS);
  const began = hourly.find(({ value }) => value === candidate)?.bucket;
  if (!began) return hourly;
  const seam = Math.max(+began, +floorTo(+scope.now - DAY_MS, HOUR_MS));
  const earlier = hourly.filter(({ bucket }) => +bucket < seam);
  if (earlier.length === hourly.length) return hourly;
  const from = new Date(Math.max(seam, +resolveTime(both.time, scope.now).from));
  const time = "from" in both.time ? { ...both.time, from } : { from };
  return [...earlier, ...(await tallyRuns(scope, by, { ...both, time }, MINUTE_MS))];
}

/** Another service may use the baseline's name for a release of its own. */
function inServicesOf(own: Tallies, baseline: Runs): Runs {
  const services = new Set(own.map(({ service }) => service));
  const tallies = baseline.tallies.filter(({ service }) => services.has(service));
  if (tallies.length === 0 || tallies.length === baseline.tallies.length || services.size > MAX_VALUES) return baseline;
  const service = [...services].map((name) => name ?? NO_VALUE);
  return { ...baseline, tallies, filter: { ...baseline.filter, service } };
}

async function retriedCalls(
  scope: QueryScope,
  { by, candidate }: CompareRequest,
  filter: TraceFilter,
): Promise<number> {
  if (by !== "model") return 0;
  return totalOf(await tallyEntries(scope, { ...filter, model: [candidate], impact: ["repaired"] }, { by: [] }));
}

/** Whether the candidate's runs end badly more often than the baseline's, with all that is shown beside the verdict. */
export async function compareRuns(scope: QueryScope, request: CompareRequest): Promise<Comparison> {
  const { margin } = request;
  const by = dimensionNamed(scope.project, request.by, COMPARED_DIMENSIONS, "by");
  const filter = unbiased(request);
  const all = await tallyRuns(scope, by, filter);
  const usual = request.baseline ?? usualValue(all, request.candidate);
  const runsWith = (values: string[]): TraceFilter => ({ ...withValues(filter, { [by]: values }), ending: ["any"] });
  const both = await tallyInTime(scope, request, runsWith([request.candidate, ...(usual ? [usual] : [])]));

  const listed = (value: string | null): Runs => ({
    value,
    tallies: both.filter((tally) => tally.value === value),
    filter: runsWith([value ?? NO_VALUE]),
  });
  const own = listed(request.candidate);
  const other = inServicesOf(own.tallies, listed(usual));
  const compared = [...own.tallies, ...other.tallies];
  const endings = RUN_ENDINGS.filter((ending) => compared.some((tally) => tally.ending === ending));
  const readSide = async (side: Runs): Promise<Side> =>
    sideOf(side, endings, await readPerRun(scope, side.filter, side.tallies));
  const [candidate, baseline, retried] = await Promise.all([
    readSide(own),
    readSide(other),
    retriedCalls(scope, request, filter),
  ]);

  const judgement = judge(cellsOf(compared, request.candidate), margin);
  const [routes, values] = [routesOf(own, other), valuesOf(all)];
  const findings: Findings = { ...judgement, by, margin, filter, candidate, baseline, routes, values };
  return {
    ...findings,
    sentence: sentenceOf(findings),
    notes: notesOf(findings, request.filter, retried),
    routes: routes.slice(0, MOST_ROUTES),
    values: values.slice(0, MOST_VALUES),
  };
}
