"use client";

import { BellOff, Check, ChevronDown, RotateCcw, Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useId, useState } from "react";
import { Button, type ButtonProps, DoneLabel } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Menu, MenuItem, MenuLabel } from "@/components/ui/menu";
import { type ApiForm, useApiForm } from "@/components/ui/use-api-form";
import { DAY_MS, HOUR_MS } from "@/lib/base/time";
import type { IssueState } from "@/lib/issues/types";

const IGNORE_FOR = { "For 1 hour": HOUR_MS, "For 1 day": DAY_MS, "For 1 week": 7 * DAY_MS, "For 30 days": 30 * DAY_MS };

export interface TriageTarget {
  id: string;
  title: string;
  state: IssueState;
  version: number;
}

interface ControlProps {
  issue: TriageTarget;
  /** Takes the place of refreshing the page. */
  onChanged?: (changed: Pick<TriageTarget, "state" | "version">) => void;
}

function requestTo(
  path: string,
  { issue, onChanged }: ControlProps,
): Omit<Parameters<typeof useApiForm<TriageTarget>>[0], "method"> {
  return {
    path: `/api/v1/issues/${issue.id}${path}?version=${issue.version}`,
    refresh: !onChanged,
    onSuccess: onChanged,
  };
}

export function Failure({ form }: { form: ApiForm<unknown> }): ReactNode {
  const router = useRouter();
  function refresh(): void {
    form.reset();
    router.refresh();
  }
  return (
    form.error && (
      <p role="alert" className="basis-full text-right text-danger text-xs">
        {form.error}{" "}
        <button type="button" className="link" onClick={refresh}>
          Refresh
        </button>
      </p>
    )
  );
}

export function IgnoreItems({ send }: { send: (change: object) => void }): ReactNode {
  return (
    <>
      {Object.entries(IGNORE_FOR).map(([label, ms]) => (
        <MenuItem key={label} onClick={() => send({ state: "ignored", until: new Date(Date.now() + ms) })}>
          {label}
        </MenuItem>
      ))}
      <MenuItem onClick={() => send({ state: "ignored" })}>Until it escalates</MenuItem>
    </>
  );
}

function ReleaseDialog({
  releases,
  onClose,
  ...props
}: ControlProps & { releases: string[]; onClose: () => void }): ReactNode {
  const listId = useId();
  const request = requestTo("", props);
  const form = useApiForm<TriageTarget>({
    ...request,
    method: "PATCH",
    body: (data) => ({ state: "resolved", release: data.get("release") }),
    onSuccess: (reply) => {
      onClose();
      request.onSuccess?.(reply);
    },
  });
  return (
    <Dialog title="Resolve in a release" description={props.issue.title} open onOpenChange={onClose}>
      <Form form={form} submit="Resolve">
        <Field
          label="First release with the fix"
          hint="Its service.version. It need not be deployed yet. Earlier releases cannot reopen the issue."
          error={form.fieldError("release")}
        >
          <Input name="release" list={listId} autoComplete="off" required />
        </Field>
        <datalist id={listId}>
          {releases.map((release) => (
            <option key={release} value={release} />
          ))}
        </datalist>
      </Form>
    </Dialog>
  );
}

interface TriageControlsProps extends ControlProps {
  /** Offered when resolving in a release. */
  releases?: string[];
  /** For a row: quiet, and with one menu for everything but the main action. */
  compact?: boolean;
}

export function TriageControls({ releases = [], compact = false, ...props }: TriageControlsProps): ReactNode {
  const form = useApiForm<TriageTarget>({ ...requestTo("", props), method: "PATCH" });
  const [naming, setNaming] = useState(false);
  const look: ButtonProps = {
    disabled: form.pending,
    "aria-busy": form.pending,
    ...(compact && { variant: "ghost", size: "sm" }),
  };
  const { state } = props.issue;

  const item = (label: string, body: object): ReactNode => <MenuItem onClick={() => form.send(body)}>{label}</MenuItem>;
  const ignoreItems = <IgnoreItems send={form.send} />;
  const mainLook: ButtonProps = compact ? look : { ...look, variant: "primary" };
  // A row keeps the state that it was listed in. A page's changes, so there Reopen has a place of its own.
  const reopens = compact && state !== "open";
  const spent = !compact && state === "resolved";

  return (
    <>
      <div className="flex gap-px">
        <Button
          {...mainLook}
          className={compact ? "" : "rounded-r-none"}
          aria-disabled={spent}
          onClick={() => spent || form.send({ state: reopens ? "open" : "resolved" })}
        >
          {reopens ? <RotateCcw /> : <Check />}
          {reopens ? "Reopen" : <DoneLabel todo="Resolve" done="Resolved" isDone={spent} />}
        </Button>
        <Menu
          align="end"
          trigger={
            <Button
              {...mainLook}
              aria-label={compact ? "More actions" : "Ways to resolve"}
              className={compact ? "px-1.5!" : "rounded-l-none px-2!"}
            >
              <ChevronDown />
            </Button>
          }
        >
          <MenuLabel>Resolve</MenuLabel>
          {state !== "open" && item("Now", { state: "resolved" })}
          {item("In the next release", { state: "resolved", next_release: true })}
          <MenuItem onClick={() => setNaming(true)}>In a release…</MenuItem>
          {compact && <MenuLabel>Ignore</MenuLabel>}
          {compact && ignoreItems}
        </Menu>
      </div>
      {!compact && (
        <Menu
          align="end"
          trigger={
            <Button {...look}>
              <BellOff />
              Ignore
            </Button>
          }
        >
          {ignoreItems}
        </Menu>
      )}
      {!compact && (
        <Button {...look} disabled={form.pending || state === "open"} onClick={() => form.send({ state: "open" })}>
          <RotateCcw />
          Reopen
        </Button>
      )}
      <Failure form={form} />
      {naming && <ReleaseDialog {...props} releases={releases} onClose={() => setNaming(false)} />}
    </>
  );
}

export function UndoButton(props: ControlProps): ReactNode {
  const form = useApiForm<TriageTarget>({ ...requestTo("/undo", props), method: "POST" });
  return (
    <>
      <Button size="sm" aria-busy={form.pending} onClick={() => form.send()}>
        <Undo2 />
        Undo
      </Button>
      <Failure form={form} />
    </>
  );
}
