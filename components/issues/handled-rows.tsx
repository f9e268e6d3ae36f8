"use client";

import clsx from "clsx";
import { createContext, type ReactNode, use, useState } from "react";
import { LinkTabs } from "@/components/ui/tabs";
import { formatNumber } from "@/lib/base/format";
import { ISSUE_STATES, type IssueState } from "@/lib/issues/types";
import { STATE_LABELS } from "@/lib/issues/words";
import { TriageControls, type TriageTarget, UndoButton } from "./triage-controls";

/** What has been done to a row since the page was drawn. */
interface RowState {
  selected?: boolean;
  /** Its new state, while it is shown as handled. */
  movedTo?: IssueState;
  version?: number;
  /** By its own buttons, whose place the result takes. */
  alone?: boolean;
}

type Rows = Record<string, RowState | undefined>;

const RowsContext = createContext<[Rows, (changes: Rows) => void]>([{}, () => {}]);

/** Each change takes the place of what was known of its row, but for the version. */
export function useRows(): [Rows, (changes: Rows) => void] {
  return use(RowsContext);
}

/** A handled row stays where it is, dimmed, so that nothing moves under the pointer and it can be undone. */
export function HandledRows({ renderedAt, children }: { renderedAt: number; children: ReactNode }): ReactNode {
  // A key would forget them too, but would also take the focus from the search box.
  const [known, setKnown] = useState({ renderedAt, rows: {} as Rows });
  if (known.renderedAt !== renderedAt) setKnown({ renderedAt, rows: {} });
  function change(changes: Rows): void {
    setKnown(({ renderedAt, rows }) => {
      const changed = Object.entries(changes).map(([id, row]) => [id, { version: rows[id]?.version, ...row }]);
      return { renderedAt, rows: { ...rows, ...Object.fromEntries(changed) } };
    });
  }
  return <RowsContext value={[known.rows, change]}>{children}</RowsContext>;
}

interface StateTabsProps {
  current: IssueState;
  counts: Record<IssueState, number>;
  hrefs: Record<IssueState, string>;
}

export function StateTabs({ current, counts, hrefs }: StateTabsProps): ReactNode {
  const moved = Object.values(useRows()[0]).flatMap((row) => row?.movedTo ?? []);
  const tabs = ISSUE_STATES.map((state) => {
    const count = counts[state] + moved.filter((to) => to === state).length - (state === current ? moved.length : 0);
    const label = (
      <>
        {STATE_LABELS[state]} <span className="font-normal text-faint tabular-nums">{formatNumber(count)}</span>
      </>
    );
    return { label, href: hrefs[state], current: state === current };
  });
  return <LinkTabs label="State" tabs={tabs} />;
}

const focus = (element: HTMLElement | null): void => element?.focus();

interface TriageRowProps {
  issue: TriageTarget;
  canTriage: boolean;
  /** The row's other cells. */
  children: ReactNode;
}

export function TriageRow({ issue, canTriage, children }: TriageRowProps): ReactNode {
  const [rows, change] = useRows();
  const { movedTo: state, version = issue.version, selected, alone } = rows[issue.id] ?? {};
  const target = { ...issue, version };
  function set(movedTo: IssueState | undefined, nextVersion: number): void {
    // Nothing changed, so Undo would take back an earlier change.
    if (nextVersion !== version) change({ [issue.id]: { movedTo, version: nextVersion, alone: true } });
  }
  return (
    <tr
      data-handled={state}
      className={clsx("group/row data-handled:*:not-last:opacity-45", selected ? "bg-surface" : "hover:bg-surface")}
    >
      {children}
      {canTriage && (
        <td className="max-md:col-start-2 max-md:row-start-2 md:pl-0!">
          <div className="flex items-center justify-end gap-x-2 has-[[role=alert]]:flex-wrap">
            {state ? (
              <>
                {/* The result takes the pressed button's place and the focus, so a second press undoes nothing. */}
                <span
                  ref={alone ? focus : undefined}
                  role={alone ? "status" : undefined}
                  tabIndex={-1}
                  className="order-last w-29 text-center text-muted outline-none"
                >
                  {state === "open" ? "Reopened" : STATE_LABELS[state]}
                </span>
                <UndoButton issue={target} onChanged={(undone) => set(undefined, undone.version)} />
              </>
            ) : (
              <TriageControls issue={target} onChanged={(changed) => set(changed.state, changed.version)} compact />
            )}
          </div>
        </td>
      )}
    </tr>
  );
}
