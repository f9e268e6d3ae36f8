"use client";

import { createContext, type ReactNode, use, useState } from "react";
import { LinkTabs } from "@/components/ui/tabs";
import { formatNumber } from "@/lib/base/format";
import { ISSUE_STATES, type IssueState } from "@/lib/issues/types";
import { STATE_LABELS } from "@/lib/issues/words";
import { TriageControls, type TriageTarget, UndoButton } from "./triage-controls";

/** The new state of each row that has been handled since the page was loaded. */
type Handled = Record<string, IssueState | undefined>;

const HandledContext = createContext<[Handled, (change: (handled: Handled) => Handled) => void]>([{}, () => {}]);

/** A handled row stays where it is, dimmed, so that nothing moves under the pointer and it can be undone. */
export function HandledRows({ children }: { children: ReactNode }): ReactNode {
  return <HandledContext value={useState<Handled>({})}>{children}</HandledContext>;
}

interface StateTabsProps {
  current: IssueState;
  counts: Record<IssueState, number>;
  hrefs: Record<IssueState, string>;
}

export function StateTabs({ current, counts, hrefs }: StateTabsProps): ReactNode {
  const moved = Object.values(use(HandledContext)[0]).filter(Boolean);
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
  const [handled, setHandled] = use(HandledContext);
  const state = handled[issue.id];
  const [version, setVersion] = useState(issue.version);
  const target = { ...issue, version };
  function set(next: IssueState | undefined, nextVersion: number): void {
    // Nothing changed, so Undo would take back an earlier change.
    if (nextVersion === version) return;
    setVersion(nextVersion);
    setHandled((all) => ({ ...all, [issue.id]: next }));
  }
  return (
    <tr data-handled={state} className="group/row hover:bg-surface data-handled:*:not-last:opacity-45">
      {children}
      {canTriage && (
        <td className="max-md:col-start-2 max-md:row-start-2 md:pl-0!">
          <div className="flex items-center justify-end gap-x-2 has-[[role=alert]]:flex-wrap">
            {state ? (
              <>
                {/* The result takes the pressed button's place and the focus, so a second press undoes nothing. */}
                <span
                  ref={focus}
                  role="status"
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
