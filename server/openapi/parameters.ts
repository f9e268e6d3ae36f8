import { DIMENSIONS, FILTER_KEYS } from "@/lib/model/dimensions";
import { ATTRIBUTE_PREFIX, SHOWN } from "@/lib/model/filter";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import { DEFAULT_RANGE, MOMENTS } from "@/lib/model/time-range";
import type { JsonSchema } from "./schemas";

export interface Parameter {
  name: string;
  in: "query" | "path";
  required?: boolean;
  description?: string;
  schema: JsonSchema;
}

const ENDING_DESCRIPTION =
  "Finished runs with any of these endings; `bad` stands for the bad ones and `any` for all. " +
  "The other filters and the range then hold for the run, which takes its dimensions from its last call";

function query(name: string, schema: JsonSchema, description?: string): Parameter {
  return { name, in: "query", description, schema };
}

export const PROJECT_PARAMETER: Parameter = query(
  "project",
  { type: "string", default: DEFAULT_PROJECT },
  "The project's slug",
);

export const FILTER_PARAMETERS: Parameter[] = [
  ...FILTER_KEYS.map((key) => {
    const { values } = DIMENSIONS[key];
    const description = key === "ending" ? ENDING_DESCRIPTION : "Any of these";
    return query(key, { type: "array", items: { type: "string", enum: values && [...values] } }, description);
  }),
  query(
    "q",
    { type: "string" },
    "Part of a trace's name or operation, or the id of a user or session. " +
      "Or, whatever the range, the id of a trace (or its first 8 or more digits), a span or a response",
  ),
  query(
    "range",
    { type: "string", pattern: "^[1-9]\\d*[mhd]$" },
    `Minutes, hours or days back from now. ${DEFAULT_RANGE} unless \`from\` is given`,
  ),
  query("from", { type: "string", format: "date-time" }, "Included. In place of `range`"),
  query("to", { type: "string", format: "date-time" }, "Not included. Needs `from`"),
  query(
    "at",
    { type: "string", enum: [...MOMENTS], default: "start" },
    "With `end`, the time applies to the end of the matching span. Alerts count that way",
  ),
  query(
    "show",
    { type: "string", enum: [...SHOWN], default: "all" },
    "With `runs`, traces that have no call, no agent and no failed step are left out",
  ),
  query(
    "new_since",
    { type: "string", format: "date-time" },
    "Only the traces that arrived, came to match or ended badly after this. One that began before the range and ended in it counts",
  ),
];

export const FILTER_NOTE: string = `Filters are AND. \`${ATTRIBUTE_PREFIX}<key>=<value>\` filters by an attribute that the project keeps.`;

export function queryParameters({ properties = {}, required = [] }: JsonSchema): Parameter[] {
  return Object.entries(properties as Record<string, JsonSchema>).map(([name, { description, ...schema }]) => ({
    ...query(name, schema, description),
    required: required.includes(name) || undefined,
  }));
}

export function pathParameters(path: string): Parameter[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
}
