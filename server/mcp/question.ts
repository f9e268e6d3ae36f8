import type { z } from "zod";
import { filterParams, filterWith, parseFilter, type TraceFilter } from "@/lib/model/filter";
import { requestedSlug } from "../access/request-scope";
import type { ComparisonJson } from "../api/compare-json";
import type { projectSchema } from "../api/project-json";
import type { traceDetailJson } from "../api/trace-json";
import type { Caller } from "../auth/caller";
import { OPERATIONS } from "../operations";
import type { causeJson } from "../operations/causes";
import type { changesJson } from "../operations/changes";
import type { metricsJson } from "../operations/counts";
import type { traceListJson } from "../operations/traces";
import { getRuntime } from "../runtime/runtime";
import { escaped } from "./markdown";

/** The only operations that tools may run. None changes anything. */
export interface Replies {
  get_causes_by_cause: z.infer<typeof causeJson>;
  get_changes: z.infer<typeof changesJson>;
  get_compare: ComparisonJson & Pick<Replies["get_metrics"], "past_retention">;
  get_metrics: z.infer<typeof metricsJson>;
  get_project: z.infer<typeof projectSchema>;
  get_projects: { projects: z.infer<typeof projectSchema>[] };
  get_traces: z.infer<typeof traceListJson>;
  get_traces_by_trace_id: z.infer<typeof traceDetailJson>;
}

export interface Asker {
  caller: Caller;
  address: string;
  /** From the endpoint's address, for calls that name none. */
  project: string | null;
}

export type Arguments = Record<string, string | number | boolean | undefined>;

/** A filter may be given as a link that holds it. */
function queryOf(filter: string): URLSearchParams {
  return new URLSearchParams(
    /^(https?:)?\//.test(filter) ? (URL.parse(filter, "http://localhost")?.search ?? filter) : filter,
  );
}

/** One call of a tool: its project and filter, its way to the API, and the links and next calls of its reply. */
export class Question {
  readonly project: string;
  private readonly query: URLSearchParams;

  constructor(
    private readonly asker: Asker,
    readonly tool: string,
    readonly args: Arguments & { project?: string; filter?: string },
  ) {
    this.query = queryOf(args.filter ?? "");
    const named = args.project || this.query.get("project") || asker.project || "";
    this.project = requestedSlug(asker.caller, new URLSearchParams({ project: named }));
  }

  get filter(): TraceFilter {
    return parseFilter(this.query);
  }

  in(project: string): Question {
    return new Question(this.asker, this.tool, { ...this.args, project });
  }

  /** The same with another filter. It keeps keys that are no filter's, for the API to refuse. */
  under(filter: Partial<TraceFilter>): Question {
    const query = new URLSearchParams(this.query);
    for (const key of filterParams(this.filter).keys()) query.delete(key);
    if (filter.time) for (const key of ["range", "from", "to"]) query.delete(key);
    for (const [key, value] of filterParams(filterWith(filter))) query.append(key, value);
    return new Question(this.asker, this.tool, { ...this.args, project: this.project, filter: `${query}` });
  }

  /** Runs an operation as the caller, who is checked as in the REST API. `values` are its path's and query's. */
  async ask<Name extends keyof Replies>(name: Name, values: Arguments = {}): Promise<Replies[Name]> {
    const operation = OPERATIONS.find((one) => one.name === name);
    if (!operation) throw new Error(`There is no operation ${name}`);
    const query = new URLSearchParams(operation.filters ? this.query : undefined);
    const params: Record<string, string> = {};
    for (const [key, value] of Object.entries({ ...values, project: this.project })) {
      if (operation.path.includes(`{${key}}`)) params[key] = String(value);
      else if (value !== undefined) query.set(key, String(value));
    }
    const { caller, address } = this.asker;
    return (await operation.run({ caller, address, query, params })) as Replies[Name];
  }

  /** `path` is one that `href` made, and so holds no bracket or space. */
  link(label: string, path: string): string {
    return `[${label}](${getRuntime().settings.publicUrl}${path})`;
  }

  /** A call to suggest, whose arguments can be passed as they stand. */
  next(tool: string, args: Arguments, filter?: Partial<TraceFilter>): string {
    const query = `${filterParams(filterWith(filter))}`.replaceAll("%2C", ",").replaceAll("%3A", ":");
    const json = JSON.stringify({ ...args, project: this.project, filter: query || undefined });
    return `\`${tool} ${escaped(json)}\``;
  }
}
