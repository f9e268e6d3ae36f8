"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useProject } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { useApiForm } from "@/components/ui/use-api-form";
import {
  bodyOf,
  changesOf,
  conditionOf,
  draftOf,
  percentError,
  type RuleDraft,
  withChannels,
} from "@/lib/alerts/draft";
import type { Channel } from "@/lib/alerts/schemas/channel";
import type { RuleFields } from "@/lib/alerts/schemas/rule";
import { href } from "@/lib/model/links";
import type { OwnName } from "@/lib/model/own-dimensions";
import type { Suggestions } from "./filter-rows";
import { ConditionFields, type Editing, NotifyFields, TimingFields } from "./rule-fields";
import { RulePreview, usePreview } from "./rule-preview";

interface RuleEditorProps {
  /** Without an id, it is a new one. */
  rule: RuleFields & { id?: string };
  channels: Channel[];
  suggestions: Suggestions;
  /** The project's own, which a rule can be grouped by. */
  dimensions: OwnName[];
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="flex min-w-0 flex-col gap-4 lg:col-start-1">
      <h2 className="border-b pb-2 font-semibold text-base">{title}</h2>
      {children}
    </section>
  );
}

export function RuleEditor({ rule, channels, suggestions, dimensions }: RuleEditorProps): ReactNode {
  const [router, list] = [useRouter(), href("/alerts", useProject())];
  // What was not touched here follows the saved rule, which others may change meanwhile.
  const [edits, setEdits] = useState<Partial<RuleDraft>>({});
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  // A channel that was deleted meanwhile has no checkbox left to untick.
  const ticks = Object.fromEntries(Object.entries(ticked).filter(([id]) => channels.some((one) => one.id === id)));
  const draft = { ...draftOf(rule), ...edits, channel_ids: withChannels(rule.channel_ids, ticks) };
  const preview = usePreview(conditionOf(draft));
  const form = useApiForm({
    method: rule.id ? "PATCH" : "POST",
    path: rule.id ? `/api/v1/alert-rules/${rule.id}` : "/api/v1/alert-rules",
    body: () => (rule.id ? { ...changesOf(rule, draft), channel_changes: ticks } : bodyOf(draft)),
    onSuccess: () => router.push(list),
    refresh: false,
  });
  const editing: Editing = {
    draft,
    change: (changes) => {
      form.reset();
      const touched = Object.entries(changes).filter(([field, value]) => value !== draft[field as keyof RuleDraft]);
      setEdits({ ...edits, ...Object.fromEntries(touched) });
    },
    errorOf: (name) =>
      (name === "threshold" ? percentError(draft) : undefined) ??
      form.fieldError(name) ??
      preview.error?.fields.find(({ field }) => field === name && !preview.stale)?.message,
  };
  return (
    <Form
      form={form}
      submit={rule.id ? "Save rule" : "Create rule"}
      actions={
        <ButtonLink href={list} variant="ghost">
          Cancel
        </ButtonLink>
      }
    >
      <div className="mb-2 grid gap-x-10 gap-y-8 lg:grid-cols-[26rem_minmax(0,1fr)]">
        <Part title="Condition">
          <ConditionFields {...editing} suggestions={suggestions} dimensions={dimensions} />
        </Part>
        <div className="min-w-0 self-start lg:sticky lg:top-16 lg:col-start-2 lg:row-span-3 lg:row-start-1">
          <RulePreview {...preview} />
        </div>
        <Part title="Notification">
          <NotifyFields {...editing} channels={channels} toggle={(id, on) => setTicked({ ...ticked, [id]: on })} />
        </Part>
        <Part title="Timing">
          <TimingFields {...editing} />
        </Part>
      </div>
    </Form>
  );
}
