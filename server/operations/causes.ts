import { z } from "zod";
import { isOneOf } from "@/lib/base/values";
import { CAUSE_GUIDES } from "@/lib/causes";
import { APIS, LANGUAGES } from "@/lib/causes/apis";
import { fittedFirst, valuesFor } from "@/lib/causes/fit/fitted-cause";
import { suggestedSetting } from "@/lib/causes/fit/suggested-setting";
import { FRAMEWORKS, NO_FRAMEWORK } from "@/lib/causes/frameworks";
import { howTo } from "@/lib/causes/how-to";
import { denominatorOf, filterParams, parseFilter, type TraceFilter } from "@/lib/model/filter";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { pastRetentionJson, readPastRetention } from "../api/past-retention";
import { ApiProblem } from "../api/problem";
import { explainCause } from "../causes/explain-cause";
import { drillCommandFor } from "../drill/drills";
import { type Operation, projectOperation } from "./operation";

const operationJson = z.object({
  name: z.string().nullable(),
  filter: z.string().describe("The query string that fits the fix to it alone"),
});

const fixJson = z.object({
  id: z.string(),
  title: z.string(),
  body: z.string(),
  note: z.string().optional().describe("For the provider or framework"),
  code: z.object({ text: z.string(), language: z.enum(LANGUAGES), title: z.string() }).optional(),
});

export const causeJson = z.object({
  title: z.string(),
  summary: z.string(),
  traces: z.int().describe("Those with this cause under the filter"),
  operation: operationJson.nullable().describe("The one that the diagnoses are of, where each needs its own"),
  other_operations: z.array(operationJson).describe("They have the cause too, and may need another fix"),
  diagnoses: z
    .array(z.object({ title: z.string(), detail: z.string(), fix: z.string().describe("The id of its fix") }))
    .describe("What the calls say, best first. Empty where the fixes are not fitted"),
  suggestion: z
    .object({
      setting: z.string(),
      from: z.number().nullable(),
      to: z.number(),
      lower_bound: z.boolean().describe("It may not be enough"),
      basis: z.string(),
    })
    .nullable(),
  fixes: z.array(fixJson).describe("Best first"),
  avoid: z.array(z.string()),
  drill: z.string().nullable().describe("The command that rehearses this ending"),
  past_retention: pastRetentionJson,
});

export const causeOperations: Operation[] = [
  projectOperation(
    "GET /causes/{cause}",
    {
      summary: "Get a cause's fix steps, fitted to the calls that match a filter",
      role: "viewer",
      filters: true,
      query: z.object({
        trace: z.string().optional().describe("Fit to this trace instead"),
        span: z.string().optional().describe("And to this span of it"),
        api: z.enum(APIS).optional().describe("For the code. That of the calls unless given, as are the next two"),
        framework: z.enum([NO_FRAMEWORK, ...FRAMEWORKS]).optional(),
        language: z.enum(LANGUAGES).optional(),
      }),
      response: causeJson,
    },
    async ({ scope, query, params: { cause } }) => {
      if (!isOneOf(CAUSE_KEYS, cause)) {
        throw new ApiProblem(404, `There is no such cause. Use one of: ${CAUSE_KEYS.join(", ")}.`);
      }
      const { traces, origin, fitted, stack } = await explainCause(scope, cause, query.language);
      if (query.trace && !origin) {
        throw new ApiProblem(404, `The project ${scope.project.slug} has no such trace with the cause ${cause}.`);
      }
      const { title, summary, fixes, avoid } = CAUSE_GUIDES[cause];
      const { fit, place, runs, calls = [], operations = [] } = fitted ?? {};
      const suggested = fitted && suggestedSetting(fitted, stack);
      const within = (narrower: Partial<TraceFilter>): string =>
        `${filterParams({ ...denominatorOf(parseFilter(scope.query)), ...narrower })}`;
      return {
        title,
        summary,
        traces: traces.total,
        operation: place ? { name: runs?.operation ?? calls[0]?.operation ?? null, filter: within(place) } : null,
        other_operations: operations.map(({ name, filter }) => ({ name, filter: within(filter) })),
        diagnoses: fit?.diagnoses.map((one) => ({ title: one.title, detail: one.detail, fix: one.fix })) ?? [],
        suggestion: suggested
          ? {
              setting: suggested.setting,
              from: suggested.from,
              to: suggested.limit,
              lower_bound: suggested.lowerBound,
              basis: suggested.basis,
            }
          : null,
        fixes: (fit ? fittedFirst(fixes, fit) : fixes).map((fix) => {
          const { note, code } = howTo(fix, stack, valuesFor(fitted, stack));
          return { id: fix.id, title: (!fit && fix.unfitted) || fix.title, body: fix.body, note, code };
        }),
        avoid,
        drill: drillCommandFor(cause) ?? null,
        past_retention: await readPastRetention(scope),
      };
    },
  ),
];
