"use client";

import clsx from "clsx";
import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Checkbox, Input, Select } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";
import { CHANNEL_KINDS, CHANNEL_TYPES, type ChannelField, type ChannelType } from "@/lib/alerts/channel-kinds";
import type { Channel, SavedChannel } from "@/lib/alerts/schemas/channel";
import type { Rule } from "@/lib/alerts/schemas/rule";
import { ISSUE_EVENTS, type IssueEvent } from "@/lib/issues/types";
import { CHANNEL_ICONS } from "./channel-icons";

function TypeChoice({ type, onChange }: { type: ChannelType; onChange: (type: ChannelType) => void }): ReactNode {
  return (
    <fieldset className="grid grid-cols-3 gap-2">
      <legend className="sr-only">Type</legend>
      {CHANNEL_TYPES.map((option) => {
        const Icon = CHANNEL_ICONS[CHANNEL_KINDS[option].icon];
        return (
          <label
            key={option}
            className="relative flex flex-col items-center gap-1 rounded-md border border-line-strong py-2 font-medium text-muted hover:bg-hover has-checked:border-accent has-checked:bg-accent-soft has-checked:text-ink has-focus-visible:outline-2 has-focus-visible:outline-accent"
          >
            <input
              type="radio"
              name="type"
              checked={option === type}
              onChange={() => onChange(option)}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            <Icon />
            {CHANNEL_KINDS[option].label}
          </label>
        );
      })}
    </fieldset>
  );
}

function ConfigField({ field, channel, error }: { field: ChannelField; channel?: Channel; error?: string }): ReactNode {
  const { name, label, hint, placeholder, secret, options, half } = field;
  const defaultValue = [channel?.settings[name] ?? []].flat().join(", ");
  const isKept = secret && channel && channel.health !== "unreadable";
  return (
    <Field label={label} hint={hint} error={error} className={clsx(!half && "col-span-2")}>
      {options ? (
        <Select name={name} defaultValue={defaultValue}>
          {Object.entries(options).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </Select>
      ) : (
        <Input
          name={name}
          type={secret ?? "text"}
          defaultValue={defaultValue}
          placeholder={isKept ? "Unchanged" : placeholder}
          autoComplete={secret === "password" ? "new-password" : "off"}
          autoCapitalize="none"
          spellCheck={false}
        />
      )}
    </Field>
  );
}

const ISSUE_EVENT_LABELS: Record<IssueEvent, string> = {
  new: "A new issue reaches a user",
  regressed: "A resolved issue regresses",
  escalated: "An ignored issue escalates",
};

function IssueChoice({ type, chosen }: { type: ChannelType; chosen: IssueEvent[] }): ReactNode {
  return (
    <fieldset className="border-b pb-3">
      <legend className="mb-1 font-medium">Also tell it when</legend>
      {ISSUE_EVENTS.map((event) => (
        <Checkbox key={event} name="issue_events" value={event} defaultChecked={chosen.includes(event)}>
          {ISSUE_EVENT_LABELS[event]}
        </Checkbox>
      ))}
      {type === "pagerduty" && (
        <p className="mt-1 text-faint text-xs">Each opens a page that you close in PagerDuty.</p>
      )}
    </fieldset>
  );
}

/** An empty field is left out, which keeps a secret or takes the default. Only a plain text can be emptied. */
function configOf(fields: ChannelField[], data: FormData): object {
  const given = fields.flatMap(({ name, secret, number, placeholder }) => {
    const text = String(data.get(name));
    if (!text && (secret || placeholder)) return [];
    return [[name, number && /^\s*\d+\s*$/.test(text) ? Number(text) : text]];
  });
  return Object.fromEntries(given);
}

interface ChannelFormProps {
  /** Without it, a new one is added. */
  channel?: Channel;
  /** Those that a new one can be added to. */
  rules?: Pick<Rule, "channel_ids">[];
}

function ChannelForm({
  channel,
  rules = [],
  onSaved,
}: ChannelFormProps & { onSaved: (saved: SavedChannel) => void }): ReactNode {
  const [type, setType] = useState(channel?.type ?? "webhook");
  const { fields } = CHANNEL_KINDS[type];
  const form = useApiForm<SavedChannel>({
    method: channel ? "PATCH" : "POST",
    path: channel ? `/api/v1/channels/${channel.id}` : "/api/v1/channels",
    body: (data) => ({
      type,
      name: data.get("name") || CHANNEL_KINDS[type].label,
      ...configOf(fields, data),
      issue_events: data.getAll("issue_events"),
      ...(channel
        ? { enabled: data.has("enabled"), rotate_secret: data.has("rotate_secret") }
        : { add_to_rules: data.has("add_to_rules") }),
    }),
    onSuccess: onSaved,
  });
  function choose(chosen: ChannelType): void {
    form.reset();
    setType(chosen);
  }
  return (
    <Form form={form} submit={channel ? "Save channel" : "Add channel"}>
      {!channel && <TypeChoice type={type} onChange={choose} />}
      <Field label="Name" error={form.fieldError("name")}>
        <Input name="name" defaultValue={channel?.name} placeholder={CHANNEL_KINDS[type].label} autoComplete="off" />
      </Field>
      <div key={type} className="grid grid-cols-2 gap-x-3 gap-y-4">
        {fields.map((field) => (
          <ConfigField key={field.name} field={field} channel={channel} error={form.fieldError(field.name)} />
        ))}
      </div>
      <IssueChoice type={type} chosen={channel?.issue_events ?? []} />
      {rules.length > 0 && (
        <Checkbox name="add_to_rules" defaultChecked={rules.every(({ channel_ids }) => channel_ids.length === 0)}>
          Add it to every existing rule
        </Checkbox>
      )}
      {channel && (
        <div>
          <Checkbox name="enabled" defaultChecked={channel.enabled}>
            Send notifications to it
          </Checkbox>
          {type === "webhook" && <Checkbox name="rotate_secret">Replace its signing secret</Checkbox>}
        </div>
      )}
    </Form>
  );
}

export function ChannelDialog({ channel, rules, trigger }: ChannelFormProps & { trigger: ReactElement }): ReactNode {
  const [open, setOpen] = useState(false);
  const [secret, setSecret] = useState<string | null>(null);
  function toggle(opening: boolean): void {
    if (opening) setSecret(null);
    setOpen(opening);
  }
  return (
    <Dialog
      title={secret ? "Copy the signing secret" : channel ? `Edit ${channel.name}` : "Add a channel"}
      description={secret && "Your endpoint verifies each request with it. It will not be shown again."}
      trigger={trigger}
      open={open}
      onOpenChange={toggle}
    >
      {secret ? (
        <div className="flex flex-col items-start gap-4">
          <div className="flex w-full items-center gap-2 rounded-md border bg-surface py-1.5 pr-1.5 pl-3">
            <code className="min-w-0 flex-1 select-all break-all text-xs">{secret}</code>
            <CopyButton text={secret} label="Copy the secret" />
          </div>
          <Button variant="primary" onClick={() => setOpen(false)}>
            Done
          </Button>
        </div>
      ) : (
        <ChannelForm
          channel={channel}
          rules={rules}
          onSaved={(saved) => (saved.secret ? setSecret(saved.secret) : setOpen(false))}
        />
      )}
    </Dialog>
  );
}
