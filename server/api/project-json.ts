import { z } from "zod";
import type { ProjectRow } from "@/db/projects/projects";
import { MAX_LABEL_LENGTH } from "@/lib/base/values";
import { linkTemplateProblem, MAX_LINK_TEMPLATES } from "@/lib/model/link-templates";
import { isCatchingUp, MAX_OWN_DIMENSIONS } from "@/lib/model/own-dimensions";
import { MAX_RETENTION_DAYS } from "@/lib/model/project";
import { holdsContent } from "@/lib/spans/allowed-keys";

const MAX_NAME_LENGTH = 80;
const MAX_KEPT_ATTRIBUTES = 50;
const RETENTION_RULE = `Enter a whole number of days from 0 to ${MAX_RETENTION_DAYS}.`;

const MAX_TOOL_NAME_LENGTH = 40;
const MAX_URL_LENGTH = 2000;

const linkTemplate = z.strictObject({
  name: z
    .string("Enter a name.")
    .trim()
    .min(1, "Enter a name.")
    .max(MAX_TOOL_NAME_LENGTH, `A name has at most ${MAX_TOOL_NAME_LENGTH} characters.`)
    .refine((name) => !/[\p{Cc}\p{Cs}]/u.test(name), "A name cannot hold a control character.")
    .describe('Shown after "Open in"'),
  url: z
    .string("Enter a URL.")
    .trim()
    .max(MAX_URL_LENGTH, { error: `A URL has at most ${MAX_URL_LENGTH} characters.`, abort: true })
    .superRefine((url, context) => {
      const message = linkTemplateProblem(url);
      if (message) context.addIssue({ code: "custom", message });
    })
    .describe("http or https, with placeholders such as {trace_id} and {span_id} after the host"),
});

export const projectFields = {
  name: z
    .string("Enter a name.")
    .trim()
    .min(1, "Enter a name.")
    .max(MAX_NAME_LENGTH, `A name has at most ${MAX_NAME_LENGTH} characters.`),
  retention_days: z
    .int(RETENTION_RULE)
    .min(0, RETENTION_RULE)
    .max(MAX_RETENTION_DAYS, RETENTION_RULE)
    .nullable()
    .describe("How long spans are kept. 0 keeps everything, and null follows the server's RETENTION_DAYS"),
  link_templates: z
    .array(linkTemplate)
    .max(MAX_LINK_TEMPLATES, `A project has at most ${MAX_LINK_TEMPLATES} links.`)
    .describe("Links from a trace or a span to other tools"),
  capture_content: z.boolean().describe("Whether prompts, answers and error messages are stored"),
  kept_attributes: z
    .array(
      z
        .string()
        .trim()
        .min(1, "An attribute key cannot be empty.")
        .max(MAX_LABEL_LENGTH, `An attribute key has at most ${MAX_LABEL_LENGTH} characters.`),
    )
    .max(MAX_KEPT_ATTRIBUTES, `A project keeps at most ${MAX_KEPT_ATTRIBUTES} attributes of its own.`)
    .describe("Attribute keys that are stored even with capture off"),
  dimensions: z
    .array(
      z
        .string()
        .trim()
        .max(MAX_LABEL_LENGTH, `An attribute key has at most ${MAX_LABEL_LENGTH} characters.`)
        .refine(
          (key) => !holdsContent(key),
          "Senders put prompts or answers in this attribute, so it cannot be a dimension.",
        ),
    )
    .max(MAX_OWN_DIMENSIONS, `A project has at most ${MAX_OWN_DIMENSIONS} dimensions of its own.`)
    .describe("Kept attribute keys that counts go by, each as attr.<key>. One that is no longer kept leaves the list"),
};

export const projectSchema = z
  .object({
    slug: z.string(),
    ...projectFields,
    effective_retention_days: z.int().describe("The retention that applies: the project's own, else the server's"),
    dimension_coverage: z
      .array(
        z.object({
          key: z.string(),
          since: z.iso.datetime().describe("The oldest stored trace found to have it, or else when it was added"),
          catching_up: z
            .boolean()
            .describe("Stored traces are still being derived again. Counts are right, but slower"),
        }),
      )
      .describe("One for each of dimensions"),
    created_at: z.iso.datetime(),
  })
  .meta({ id: "Project" });

export function projectJson(row: ProjectRow): z.infer<typeof projectSchema> {
  return {
    slug: row.slug,
    name: row.name,
    retention_days: row.retentionDays,
    effective_retention_days: row.effectiveRetentionDays,
    capture_content: row.captureContent,
    kept_attributes: row.keptAttributes,
    dimensions: row.dimensions.map(({ key }) => key),
    dimension_coverage: row.dimensions.map((dimension) => ({
      key: dimension.key,
      since: new Date(dimension.sinceMs).toISOString(),
      catching_up: isCatchingUp(dimension),
    })),
    link_templates: row.linkTemplates,
    created_at: row.createdAt.toISOString(),
  };
}
