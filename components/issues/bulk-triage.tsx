"use client";

import clsx from "clsx";
import { BellOff, Check, ChevronDown, RotateCcw, Undo2 } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { useApiForm } from "@/components/ui/use-api-form";
import { formatCount, formatNumber } from "@/lib/base/format";
import type { IssueState } from "@/lib/issues/types";
import { useRows } from "./handled-rows";
import { Failure, IgnoreItems, type TriageTarget } from "./triage-controls";

type Changed = Omit<TriageTarget, "title"> & { changed: boolean };

const DONE: Record<IssueState, string> = { open: "reopened", resolved: "resolved", ignored: "ignored" };

/** The arrows go from box to box, since a row has many stops for Tab. */
function moveFocus(event: KeyboardEvent<HTMLInputElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const boxes = [...document.querySelectorAll<HTMLElement>("[data-selects-issues]:enabled")];
  boxes.at((boxes.indexOf(event.currentTarget) + step) % boxes.length)?.focus();
}

const BOX = { type: "checkbox", className: "checkbox", "data-selects-issues": "", onKeyDown: moveFocus };

export function SelectIssue({ id, name }: { id: string; name: string }): ReactNode {
  const [rows, change] = useRows();
  const { selected = false, movedTo } = rows[id] ?? {};
  return (
    <label className="-m-2 flex shrink-0 cursor-pointer items-center p-2 max-md:h-11 md:self-stretch">
      <input
        {...BOX}
        aria-label={`Select ${name}`}
        checked={selected}
        disabled={movedTo !== undefined}
        onChange={() => change({ [id]: { selected: !selected } })}
      />
    </label>
  );
}

interface BulkTriageProps {
  /** Those on the page, which are all in one state. */
  issues: Omit<TriageTarget, "title">[];
}

/** Lies over the table's heading while rows are selected, so that no row moves. */
export function BulkTriage({ issues }: BulkTriageProps): ReactNode {
  const [rows, change] = useRows();
  const [last, setLast] = useState<Changed[]>([]);
  const status = useRef<HTMLSpanElement>(null);
  const waiting = issues.filter(({ id }) => !rows[id]?.movedTo);
  const selected = waiting.filter(({ id }) => rows[id]?.selected);
  const undoable = last.filter(({ id, version }) => rows[id]?.version === version);
  const seen = (some: BulkTriageProps["issues"]): object[] =>
    some.map(({ id, version }) => ({ id, version: rows[id]?.version ?? version }));

  const act = useApiForm<{ issues: Changed[] }>({
    method: "PATCH",
    path: "/api/v1/issues",
    refresh: false,
    onSuccess: ({ issues: all }) => {
      const moved = all.map(({ id, state, version, changed }) => [id, changed ? { movedTo: state, version } : {}]);
      change(Object.fromEntries(moved));
      setLast(all.filter(({ changed }) => changed));
      undo.reset();
      // The pressed button goes away. From here, Tab leads to Undo.
      status.current?.focus();
    },
  });
  const undo = useApiForm<{ issues: Changed[] }>({
    method: "POST",
    path: "/api/v1/issues/undo",
    refresh: false,
    onSuccess: ({ issues: all }) => {
      change(Object.fromEntries(all.map(({ id, version }) => [id, { version, selected: true }])));
      status.current?.focus();
    },
  });
  const send = (body: object): void => act.send({ ...body, issues: seen(selected) });

  const isAll = selected.length > 0 && selected.length === waiting.length;
  const [done] = selected.length > 0 ? [] : undoable;
  const state = issues[0]?.state;
  const look = { size: "sm", "aria-busy": act.pending } as const;
  return (
    <section
      aria-label="Selected issues"
      className={clsx(
        "z-10 flex min-h-9 flex-wrap items-center gap-x-2 md:-mt-1 md:-mb-8 md:pl-2",
        selected.length > 0 || done
          ? "sticky top-0 border-b bg-canvas md:top-12"
          : "relative w-fit border-transparent border-b",
        "has-[[role=alert]]:mb-0 has-[[role=alert]]:pb-1",
      )}
    >
      <label className="-m-2 flex cursor-pointer items-center gap-3 p-2">
        <input
          {...BOX}
          aria-label="Select all on this page"
          checked={isAll}
          disabled={waiting.length === 0}
          onChange={() => change(Object.fromEntries(waiting.map(({ id }) => [id, { selected: !isAll }])))}
        />
        {selected.length === 0 && !done && <span className="text-faint text-xs md:hidden">Select all</span>}
      </label>
      <span ref={status} role="status" tabIndex={-1} className="mx-1 font-medium tabular-nums outline-none">
        {selected.length > 0 && `${formatNumber(selected.length)} selected`}
        {done && `${formatCount(undoable.length, "issue")} ${DONE[done.state]}`}
      </span>
      {selected.length > 0 && (
        <>
          {state !== "resolved" && (
            <div className="flex">
              <Button {...look} className="rounded-r-none" onClick={() => send({ state: "resolved" })}>
                <Check />
                Resolve
              </Button>
              <Menu
                trigger={
                  <Button {...look} aria-label="Ways to resolve" className="-ml-px rounded-l-none px-1.5!">
                    <ChevronDown />
                  </Button>
                }
              >
                <MenuItem onClick={() => send({ state: "resolved", next_release: true })}>In the next release</MenuItem>
              </Menu>
            </div>
          )}
          <Menu
            trigger={
              <Button {...look}>
                <BellOff />
                Ignore
              </Button>
            }
          >
            <IgnoreItems send={send} />
          </Menu>
          {state !== "open" && (
            <Button {...look} onClick={() => send({ state: "open" })}>
              <RotateCcw />
              Reopen
            </Button>
          )}
          <Failure form={act} />
        </>
      )}
      {done && (
        <>
          {/* Away from where Resolve was, so that a second press undoes nothing. */}
          <Button
            size="sm"
            className="ml-auto"
            aria-busy={undo.pending}
            onClick={() => undo.send({ issues: seen(undoable) })}
          >
            <Undo2 />
            Undo {undoable.length > 1 && "all"}
          </Button>
          <Failure form={undo} />
        </>
      )}
    </section>
  );
}
