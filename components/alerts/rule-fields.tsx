"use client";

import { type ComponentProps, type ReactNode, useId } from "react";
import { useProject } from "@/components/shell/viewer";
import { Field } from "@/components/ui/field";
import { Checkbox, Input, Select } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { CHANNEL_KINDS } from "@/lib/alerts/channel-kinds";
import {
  draftUnit,
  type NumberField,
  type RuleDraft,
  suggestedName,
  TYPED_UNITS,
  withMetric,
} from "@/lib/alerts/draft";
import { hasUsual, METRIC_INFO, namesOf } from "@/lib/alerts/metrics";
import { type Direction, GROUP_KEYS, type GroupKey, METRICS, type Metric, type Severity } from "@/lib/alerts/names";
import type { Channel } from "@/lib/alerts/schemas/channel";
import { watchesAbsence } from "@/lib/alerts/verdict";
import { filterLabel } from "@/lib/model/filter-terms";
import { href } from "@/lib/model/links";
import { FilterRows, type Suggestions } from "./filter-rows";
import { SeverityOptions } from "./severity";

export interface Editing {
  draft: RuleDraft;
  change: (changes: Partial<RuleDraft>) => void;
  errorOf: (field: string) => string | undefined;
}

const PAIR = "grid grid-cols-2 gap-x-3 gap-y-4";

function UnitInput({ unit, ...props }: ComponentProps<"input"> & { unit: string }): ReactNode {
  return (
    <span className="relative grid items-center">
      <Input inputMode="decimal" autoComplete="off" className="w-full pr-16 tabular-nums" {...props} />
      <span className="pointer-events-none absolute right-2.5 text-faint">{unit}</span>
    </span>
  );
}

interface NumberProps extends Editing {
  field: NumberField;
  label: string;
  unit: string;
  hint?: string;
  placeholder?: string;
}

function NumberInput({ draft, change, errorOf, field, label, hint, ...input }: NumberProps): ReactNode {
  return (
    <Field label={label} hint={hint} error={errorOf(field)}>
      <UnitInput
        name={field}
        value={draft[field]}
        onChange={({ target }) => change({ [field]: target.value })}
        {...input}
      />
    </Field>
  );
}

interface SwitchProps extends Pick<Editing, "draft" | "change"> {
  field: "only_if_unusual" | "once_per_incident";
  label: string;
  hint: string;
}

function Switch({ draft, change, field, label, hint }: SwitchProps): ReactNode {
  const hintId = useId();
  return (
    <div>
      <Checkbox
        name={field}
        checked={draft[field]}
        aria-describedby={hintId}
        onChange={({ target }) => change({ [field]: target.checked })}
      >
        {label}
      </Checkbox>
      <p id={hintId} className="text-faint text-xs/5">
        {hint}
      </p>
    </div>
  );
}

export function ConditionFields({
  suggestions,
  dimensions,
  ...editing
}: Editing & { suggestions: Suggestions; dimensions: GroupKey[] }): ReactNode {
  const { draft, change, errorOf } = editing;
  const { metric, direction } = draft;
  const [counted, measure] = [draftUnit(draft), METRIC_INFO[metric].unit];
  return (
    <>
      <div className={PAIR}>
        <Field label="Metric" error={errorOf("metric")} className={metric === "call_count" ? undefined : "col-span-2"}>
          <Select
            name="metric"
            value={metric}
            onChange={({ target }) => change(withMetric(draft, target.value as Metric))}
          >
            {METRICS.map((option) => (
              <option key={option} value={option}>
                {namesOf(option, draft.terms.some(({ key }) => key === "ending") ? "run" : "call").label}
              </option>
            ))}
          </Select>
        </Field>
        {metric === "call_count" && (
          <Field label="Fires when it is" error={errorOf("direction")}>
            <Select
              name="direction"
              value={direction}
              onChange={({ target }) => change({ direction: target.value as Direction })}
            >
              <option value="above">Above the threshold</option>
              <option value="below">Below the threshold</option>
            </Select>
          </Field>
        )}
        {metric !== "silence" && (
          <NumberInput
            {...editing}
            field="threshold"
            label="Threshold"
            unit={measure === "calls" ? `${counted}s` : TYPED_UNITS[measure].label}
          />
        )}
        <NumberInput {...editing} field="window_minutes" label="Window" unit="minutes" />
        {direction === "above" && (
          <NumberInput
            {...editing}
            field="min_calls"
            label={`Minimum ${counted}s`}
            unit={`${counted}s`}
            hint={watchesAbsence(draft) ? "It resolves on this many." : "Fewer neither fire nor resolve it."}
          />
        )}
        <Field label="Group by" hint="Each group fires by itself." error={errorOf("group_by")}>
          <Select
            name="group_by"
            value={draft.group_by ?? ""}
            onChange={({ target }) => change({ group_by: (target.value as GroupKey) || null })}
          >
            <option value="">Nothing</option>
            {[...new Set([...GROUP_KEYS, ...dimensions, ...(draft.group_by ? [draft.group_by] : [])])].map((key) => (
              <option key={key} value={key}>
                {filterLabel(key)}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      {hasUsual(metric) && (
        <Switch
          {...editing}
          field="only_if_unusual"
          label="Only if unusual"
          hint={
            metric === "silence"
              ? "Not when it is idle, or usually quiet at this time."
              : "It must also be well above the day before."
          }
        />
      )}
      <FilterRows
        unit={counted}
        terms={draft.terms}
        suggestions={suggestions}
        error={errorOf("filter")}
        onChange={(terms) => change({ terms })}
      />
    </>
  );
}

export function TimingFields(editing: Editing): ReactNode {
  return (
    <div className={PAIR}>
      <NumberInput {...editing} field="for_minutes" label="Hold before firing" unit="minutes" hint="0 fires at once." />
      <NumberInput {...editing} field="resolve_after_seconds" label="Hold before resolving" unit="seconds" />
      <NumberInput
        {...editing}
        field="repeat_minutes"
        label="Remind every"
        unit="minutes"
        hint="Until acknowledged. 0 is off."
      />
      <NumberInput
        {...editing}
        field="delay_seconds"
        label="Wait for exporters"
        unit="seconds"
        placeholder="Auto"
        hint="Raise it if your calls run long."
      />
    </div>
  );
}

interface NotifyProps extends Editing {
  channels: Channel[];
  toggle: (id: string, on: boolean) => void;
}

export function NotifyFields({ draft, change, errorOf, channels, toggle }: NotifyProps): ReactNode {
  return (
    <>
      <div className="grid grid-cols-[minmax(0,1fr)_7.5rem] gap-3">
        <Field label="Name" error={errorOf("name")}>
          <Input
            name="name"
            value={draft.name}
            placeholder={suggestedName(draft)}
            autoComplete="off"
            onChange={({ target }) => change({ name: target.value })}
          />
        </Field>
        <Field label="Severity" error={errorOf("severity")}>
          <Select
            name="severity"
            value={draft.severity}
            onChange={({ target }) => change({ severity: target.value as Severity })}
          >
            <SeverityOptions />
          </Select>
        </Field>
      </div>
      <fieldset className="flex min-w-0 flex-col gap-1">
        <legend className="mb-1 font-medium">Channels</legend>
        {channels.map(({ id, name, type, enabled }) => (
          <Checkbox
            key={id}
            checked={draft.channel_ids.includes(id)}
            onChange={({ target }) => toggle(id, target.checked)}
          >
            <span className="truncate">{name}</span>
            <span className="shrink-0 text-faint">{CHANNEL_KINDS[type].label + (enabled ? "" : ", turned off")}</span>
          </Checkbox>
        ))}
        <p className="text-faint text-xs/5">
          {draft.channel_ids.length === 0 && "With none, it opens incidents but tells nobody. "}
          <Link href={href("/alerts/channels", useProject())} target="_blank" className="link">
            {channels.length === 0 ? "Add a channel" : "Manage channels"}
          </Link>
        </p>
      </fieldset>
      <Switch
        {...{ draft, change }}
        field="once_per_incident"
        label="Once per incident"
        hint="Skips a channel that another rule has told of the same fault."
      />
    </>
  );
}
