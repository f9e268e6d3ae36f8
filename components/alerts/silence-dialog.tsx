"use client";

import { BellOff } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { Button, type ButtonProps } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input, Select } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";
import type { Rule } from "@/lib/alerts/schemas/rule";
import { formatMinutes } from "@/lib/alerts/wording";
import { filterLabel } from "@/lib/model/filter-terms";
import type { Suggestions } from "./filter-rows";

const LENGTHS_MINUTES = [30, 60, 240, 720, 1440, 3 * 1440, 7 * 1440, 30 * 1440];

interface SilenceDialogProps extends Pick<ButtonProps, "variant" | "size" | "children"> {
  rules: Pick<Rule, "id" | "name" | "group_by">[];
  /** What is chosen at first. Without it, every rule. */
  ruleId?: string;
  group?: string;
  suggestions?: Suggestions;
}

export function SilenceDialog({
  rules,
  ruleId = "",
  group,
  suggestions,
  children = "Silence",
  ...button
}: SilenceDialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  const [chosen, setChosen] = useState(ruleId);
  const listId = useId();
  const groupBy = rules.find(({ id }) => id === chosen)?.group_by;
  const form = useApiForm({
    method: "POST",
    path: "/api/v1/silences",
    body: (data) => ({
      rule_id: chosen || null,
      group: data.get("group") || null,
      minutes: Number(data.get("minutes")),
      reason: data.get("reason"),
    }),
    onSuccess: () => setOpen(false),
  });
  const trigger = (
    <Button {...button}>
      <BellOff />
      {children}
    </Button>
  );
  return (
    <Dialog
      title="Silence notifications"
      description="Rules are still evaluated, and still open incidents."
      trigger={trigger}
      open={open}
      onOpenChange={setOpen}
    >
      <Form form={form} submit="Silence">
        <Field label="Rule" error={form.fieldError("rule_id")}>
          <Select name="rule_id" value={chosen} onChange={({ target }) => setChosen(target.value)}>
            <option value="">Every rule</option>
            {rules.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        {groupBy && (
          <Field label={filterLabel(groupBy)} error={form.fieldError("group")}>
            <Input name="group" defaultValue={group} placeholder="All" autoComplete="off" list={listId} />
          </Field>
        )}
        <datalist id={listId}>
          {groupBy && suggestions?.[groupBy]?.map((name) => <option key={name} value={name} />)}
        </datalist>
        <Field label="For" error={form.fieldError("minutes")}>
          <Select name="minutes" defaultValue={60}>
            {LENGTHS_MINUTES.map((minutes) => (
              <option key={minutes} value={minutes}>
                {formatMinutes(minutes)}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Reason" error={form.fieldError("reason")}>
          <Input name="reason" placeholder="Optional" autoComplete="off" />
        </Field>
      </Form>
    </Dialog>
  );
}
