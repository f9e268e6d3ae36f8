import { leadWith } from "@/lib/base/tables";
import { FREE_TEXT_KEYS, type FreeTextKey } from "./dimensions";
import type { Series } from "./entries";

/** What a value is filed under once its dimension has too many. */
export const OVERFLOW_VALUE = "(other)";

/** New values of one dimension in a day. A service always gets its first few, whatever the others have taken. */
export const ALLOWANCES = {
  runs: { assured: 50, service: 1000, project: 25_000 },
  /** These traces are in no rate. */
  others: { assured: 10, service: 200, project: 5000 },
} as const;
type Traffic = keyof typeof ALLOWANCES;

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
  private readonly dimensions = new Map<LimitedDimension, Spent>();

  constructor(known: KnownValue[]) {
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
    return limited;
  }

  private admits(service: string | null, dimension: LimitedDimension, value: string, traffic: Traffic): boolean {
    const own = this.valuesOf(service, dimension);
    if (own.values.has(value)) return true;
    const [spent, allowed] = [own.spent[traffic], ALLOWANCES[traffic]];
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

  private valuesOf(service: string | null, dimension: LimitedDimension): ServiceValues {
    const key = dimension === "service" ? dimension : `${dimension} ${service}`;
    const known = this.services.get(key);
    if (known) return known;
    const spentInProject = this.dimensions.get(dimension) ?? { runs: 0, others: 0 };
    const fresh = { values: new Set<string>(), spent: { runs: 0, others: 0 }, spentInProject };
    this.dimensions.set(dimension, spentInProject);
    this.services.set(key, fresh);
    return fresh;
  }
}
