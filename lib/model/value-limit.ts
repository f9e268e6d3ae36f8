import { leadWith } from "@/lib/base/tables";
import { FREE_TEXT_KEYS, type FreeTextKey } from "./dimensions";
import type { Series } from "./entries";
import { isOwnName, type OwnName, type OwnValues } from "./own-dimensions";

/** What a value is filed under once its dimension has too many. */
export const OVERFLOW_VALUE = "(other)";

/** New values of one dimension in a day. A service always gets its first few, whatever the others have taken. */
export const ALLOWANCES = {
  runs: { assured: 50, service: 1000, project: 25_000 },
  /** These traces are in no rate. */
  others: { assured: 10, service: 200, project: 5000 },
} as const;
type Traffic = keyof typeof ALLOWANCES;
type Allowances = Record<Traffic, Record<"assured" | "service" | "project", number>>;

/** The same for each of a project's own dimensions. They count combinations of all their values, so that they add up and do not multiply. */
export const OWN_ALLOWANCES: Allowances = {
  runs: { assured: 20, service: 500, project: 2000 },
  others: { assured: 10, service: 100, project: 500 },
};

/** Enough to tell which of the own dimensions has the most values. */
const MOST_SEEN = 5000;

/** It stands for a trace with no call, no agent and no failed step. */
export function isOtherTrace({ kind, agent_only }: Pick<Series, "kind" | "agent_only">): boolean {
  return kind === "trace" && !agent_only;
}

type LimitedDimension = FreeTextKey | "trace_name" | "unknown_finish";
/** The service comes first, since the others' allowances go by it. */
export const LIMITED_DIMENSIONS: LimitedDimension[] = leadWith<LimitedDimension>(
  ["service"],
  [...FREE_TEXT_KEYS, "trace_name", "unknown_finish"],
);

export interface KnownValue {
  service: string | null;
  dimension: LimitedDimension;
  value: string;
  /** Whose allowance it was taken from, if that was today. */
  spent?: Traffic | null;
}

export interface KnownCombination extends Pick<KnownValue, "service" | "spent"> {
  own: OwnValues;
}

type Spent = Record<Traffic, number>;

interface ServiceValues {
  values: Set<string>;
  spent: Spent;
  /** Shared by the dimension's services. */
  spentInProject: Spent;
}

/**
 * One day's allowances of new values in a project. They are apart for each dimension, each service and each kind of
 * traffic, so that a flood of one kind of value crowds out no other.
 */
export class ValueLimit {
  private readonly services = new Map<string, ServiceValues>();
  private readonly dimensions = new Map<LimitedDimension | OwnName, Spent>();
  private readonly seen = new Map<OwnName, Set<string>>();

  constructor(
    known: KnownValue[],
    private readonly own: OwnName[] = [],
    combinations: KnownCombination[] = [],
  ) {
    for (const name of own) this.seen.set(name, new Set());
    for (const combination of combinations) this.see(combination.own);
    for (const { service, own, spent } of combinations) {
      const [widest] = this.widestFirst(own);
      if (widest) this.add(this.valuesOf(service, widest), this.combinationOf(own), spent);
    }
    for (const { service, dimension, value, spent } of known) this.add(this.valuesOf(service, dimension), value, spent);
  }

  /** Gives the series itself if all its values fit. */
  apply(series: Series): Series {
    const traffic = isOtherTrace(series) ? "others" : "runs";
    let limited = series;
    for (const dimension of LIMITED_DIMENSIONS) {
      const value = series[dimension];
      if (value === null || value === OVERFLOW_VALUE || this.admits(limited.service, dimension, value, traffic))
        continue;
      limited = { ...limited, [dimension]: OVERFLOW_VALUE };
    }
    if (this.own.length === 0) return limited;
    this.see(series);
    // The dimension with the most values pays for a new combination, and is the first to be left out of it.
    for (const name of this.widestFirst(series)) {
      const [{ service }, combination] = [limited, this.combinationOf(limited)];
      const isKnown = this.own.some((payer) => this.valuesOf(service, payer).values.has(combination));
      if (isKnown || this.admits(service, name, combination, traffic)) break;
      limited = { ...limited, [name]: OVERFLOW_VALUE };
    }
    return limited;
  }

  private see(values: OwnValues): void {
    for (const [name, seen] of this.seen) if (values[name] && seen.size < MOST_SEEN) seen.add(values[name]);
  }

  private widestFirst(values: OwnValues): OwnName[] {
    const width = (name: OwnName): number => this.seen.get(name)?.size ?? 0;
    return this.own
      .filter((name) => values[name] && values[name] !== OVERFLOW_VALUE)
      .sort((a, b) => width(b) - width(a));
  }

  private combinationOf(values: OwnValues): string {
    return this.own.map((name) => values[name]).join("\0");
  }

  private admits(
    service: string | null,
    dimension: LimitedDimension | OwnName,
    value: string,
    traffic: Traffic,
  ): boolean {
    const own = this.valuesOf(service, dimension);
    if (own.values.has(value)) return true;
    const [spent, allowed] = [own.spent[traffic], (isOwnName(dimension) ? OWN_ALLOWANCES : ALLOWANCES)[traffic]];
    // A company has many services, and most call no model.
    const most = dimension === "service" ? ALLOWANCES.runs.service : allowed.service;
    if (spent >= most || (spent >= allowed.assured && own.spentInProject[traffic] >= allowed.project)) return false;
    this.add(own, value, traffic);
    return true;
  }

  private add({ values, spent, spentInProject }: ServiceValues, value: string, traffic?: Traffic | null): void {
    if (values.has(value)) return;
    values.add(value);
    if (!traffic) return;
    spent[traffic]++;
    spentInProject[traffic]++;
  }

  private valuesOf(service: string | null, dimension: LimitedDimension | OwnName): ServiceValues {
    const key = dimension === "service" ? dimension : `${dimension}\0${service}`;
    const known = this.services.get(key);
    if (known) return known;
    const spentInProject = this.dimensions.get(dimension) ?? { runs: 0, others: 0 };
    const fresh = { values: new Set<string>(), spent: { runs: 0, others: 0 }, spentInProject };
    this.dimensions.set(dimension, spentInProject);
    this.services.set(key, fresh);
    return fresh;
  }
}
