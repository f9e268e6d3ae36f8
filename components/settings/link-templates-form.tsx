"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";
import type { ToolLink } from "@/lib/model/link-templates";

export function LinkTemplatesForm({ templates, most }: { templates: ToolLink[]; most: number }): ReactNode {
  const [rows, setRows] = useState(() => templates.map((template, id) => ({ ...template, id })));
  const form = useApiForm({
    method: "PATCH",
    path: "/api/v1/project",
    body: (data) => ({
      link_templates: rows.map((_, at) => ({
        name: data.get(`link_templates.${at}.name`),
        url: data.get(`link_templates.${at}.url`),
      })),
    }),
  });

  function change(next: typeof rows): void {
    setRows(next);
    form.reset();
  }

  const add = (
    <Button
      disabled={rows.length >= most}
      onClick={() => change([...rows, { name: "", url: "", id: (rows.at(-1)?.id ?? -1) + 1 }])}
    >
      <Plus />
      Add a link
    </Button>
  );
  if (rows.length === 0 && templates.length === 0) return <div>{add}</div>;
  return (
    <Form form={form} submit="Save links" success="Saved" actions={add} className="max-w-3xl">
      {rows.map(({ id, name, url }, at) => (
        <fieldset
          key={id}
          aria-label={`Link ${at + 1}`}
          className="grid min-w-0 grid-cols-[1fr_auto] items-start gap-2 sm:grid-cols-[10rem_1fr_auto]"
        >
          <Field label="Open in" error={form.fieldError(`link_templates.${at}.name`)} className="max-sm:col-span-2">
            <Input
              name={`link_templates.${at}.name`}
              defaultValue={name}
              placeholder="Jaeger"
              required
              autoComplete="off"
              autoFocus={!name}
            />
          </Field>
          <Field label="URL" error={form.fieldError(`link_templates.${at}.url`)}>
            <Input
              name={`link_templates.${at}.url`}
              defaultValue={url}
              placeholder="https://jaeger.example.com/trace/{trace_id}"
              required
              inputMode="url"
              autoComplete="off"
              autoCapitalize="none"
              spellCheck={false}
              className="font-mono"
            />
          </Field>
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Remove link ${at + 1}`}
            className="mt-7"
            onClick={() => change(rows.filter((row) => row.id !== id))}
          >
            <X />
          </Button>
        </fieldset>
      ))}
    </Form>
  );
}
