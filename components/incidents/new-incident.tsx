"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { FilterRows, type Suggestions } from "@/components/alerts/filter-rows";
import { useProject } from "@/components/shell/viewer";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";
import { queryOf } from "@/lib/alerts/draft";
import { incidentHref } from "@/lib/alerts/links";
import type { Incident } from "@/lib/alerts/schemas/incident";
import type { FilterTerm } from "@/lib/model/filter-terms";
import { HeadingFields } from "./edit-incident";

export function NewIncident({
  initialTerms,
  suggestions,
}: {
  initialTerms: FilterTerm[];
  suggestions: Suggestions;
}): ReactNode {
  const [router, project] = [useRouter(), useProject()];
  const [terms, setTerms] = useState(initialTerms);
  const form = useApiForm<Incident>({
    method: "POST",
    path: "/api/v1/incidents",
    body: (data) => ({
      title: data.get("title"),
      severity: data.get("severity"),
      filter: queryOf(terms),
      started_at: data.get("started_at") ? new Date(String(data.get("started_at"))) : undefined,
    }),
    onSuccess: ({ id }) => router.push(incidentHref(project, id)),
    refresh: false,
  });
  return (
    <Form form={form} submit="Open the incident">
      <HeadingFields form={form} title="" severity="warning" />
      <FilterRows
        unit={terms.some(({ key }) => key === "ending") ? "run" : "call"}
        terms={terms}
        suggestions={suggestions}
        error={form.fieldError("filter")}
        onChange={setTerms}
      />
      <Field
        label="Began"
        hint="In your time zone. Left empty, it began an hour ago."
        error={form.fieldError("started_at")}
      >
        <Input name="started_at" type="datetime-local" className="self-start" />
      </Field>
    </Form>
  );
}
