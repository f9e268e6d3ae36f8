import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { betterSuccessor, type Doubt, ratesOf, worseService } from "@/lib/compare/doubts";
import { judge } from "@/lib/compare/judge";
import { COMPARED_DIMENSIONS, unbiased } from "@/lib/compare/request";
import { type Findings, notesOf, sentenceOf } from "@/lib/compare/sentences";
import {
  cellsOf,
  differingEnvironments,
  type Listed,
  onRoutesOf,
  type Placed,
  routesOf,
  sideOf,
  usualValue,
  valuesOf,
} from "@/lib/compare/sides";
import type { CompareRequest, Comparison, Judgement, Side } from "@/lib/compare/types";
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
const SUCCESSION_BUCKET_MS = 10 * MINUTE_MS;

type Tallies = (Placed & Spending)[];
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
    by: [column, "service", "operation", "ending", "environment"],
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

function runsWith(request: CompareRequest, values: string[]): TraceFilter {
  return { ...withValues(unbiased(request), { [request.by]: values }), ending: ["any"] };
}

/** A pass against a baseline that nobody chose must also hold against a better one that had replaced it. */
async function replacedBaseline(
  scope: QueryScope,
  request: CompareRequest,
  all: Tallies,
  baseline: string,
  began: Date,
): Promise<Doubt | undefined> {
  const { by, candidate, margin } = request;
  const filter = unbiased(request);
  const from = new Date(Math.max(+began - DAY_MS, +resolveTime(filter.time, scope.now).from));
  if (from >= began) return undefined;
  const before = await tallyRuns(scope, by, { ...filter, time: { from, to: began } }, SUCCESSION_BUCKET_MS);
  const name = betterSuccessor(all, before, candidate, baseline);
  if (name === undefined) return undefined;
  const both = await tallyInTime(scope, request, runsWith(request, [candidate, name]));
  if (judge(cellsOf(both, candidate), margin).verdict === "pass") return undefined;
  const own = both.filter(({ value }) => value === candidate);
  return { reason: "baseline_replaced", name, ...ratesOf(onRoutesOf(own, both), candidate) };
}

async function doubtPass(
  scope: QueryScope,
  request: CompareRequest,
  all: Tallies,
  own: Runs,
  other: Runs,
): Promise<Doubt | undefined> {
  const service =
    request.by === "release" && worseService([...own.tallies, ...other.tallies], request.candidate, request.margin);
  if (service) return service;
  const began = own.tallies[0]?.bucket;
  const hasThird = all.some(({ value }) => value !== own.value && value !== other.value);
  if (request.baseline !== null || other.value === null || !began || !hasThird) return undefined;
  return replacedBaseline(scope, request, all, other.value, began);
}

/** Whether the candidate's runs end badly more often than the baseline's, with all that is shown beside the verdict. */
export async function compareRuns(scope: QueryScope, request: CompareRequest): Promise<Comparison> {
  const { margin } = request;
  const by = dimensionNamed(scope.project, request.by, COMPARED_DIMENSIONS, "by");
  const filter = unbiased(request);
  const all = await tallyRuns(scope, by, filter);
  const usual = request.baseline ?? usualValue(all, request.candidate);

  const both = await tallyInTime(scope, request, runsWith(request, [request.candidate, ...(usual ? [usual] : [])]));

  const listed = (value: string | null): Runs => ({
    value,
    tallies: both.filter((tally) => tally.value === value),
    filter: runsWith(request, [value ?? NO_VALUE]),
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

  const judged = judge(cellsOf(compared, request.candidate), margin);
  const doubt = judged.verdict === "pass" ? await doubtPass(scope, request, all, own, other) : undefined;
  const judgement: Judgement = doubt ? { ...judged, verdict: "wait", reason: doubt.reason } : judged;
  const [routes, values] = [routesOf(own, other), valuesOf(all)];
  const findings: Findings = { ...judgement, by, margin, filter, candidate, baseline, routes, values };
  return {
    ...findings,
    sentence: sentenceOf(findings, doubt),
    notes: notesOf(findings, request.filter, retried, differingEnvironments(own.tallies, other.tallies)),
    routes: routes.slice(0, MOST_ROUTES),
    values: values.slice(0, MOST_VALUES),
  };
}
