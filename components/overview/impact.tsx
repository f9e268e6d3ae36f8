import type { ReactNode } from "react";
import { Section } from "@/components/ui/page-layout";
import type { EndingValues } from "@/lib/alerts/measurement";
import {
  DASH,
  formatCompact,
  formatCount,
  formatEstimate,
  formatMoney,
  formatNumber,
  formatPercent,
} from "@/lib/base/format";
import { totalOf } from "@/lib/model/rates";
import { isBlind } from "@/lib/model/unknown";
import { type EndingFilter, type Focus, shareIn } from "@/lib/overview/focus";
import { formatSpend, type Spending, spendOf } from "@/lib/prices/cost";
import type { Counted } from "@/lib/stats/weights";
import { CountLink, type CountScope } from "./count-link";

const NEEDS_ENDINGS = "Too few outcomes are known";

function Figure({ label, note, children }: { label: string; note: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid flex-1 grid-cols-[minmax(0,1fr)_auto] content-center items-center gap-x-4 border-t py-2.5">
      <dt className="font-medium">{label}</dt>
      <dd className="row-span-2 font-semibold text-xl tabular-nums tracking-tight">{children}</dd>
      <dd className="text-faint text-xs/5">{note}</dd>
    </div>
  );
}

/** The bad runs that the page is about. */
export interface Reached {
  /** Null where it is about endings that are not bad. */
  filter: EndingFilter | null;
  runs: number;
  /** None was seen, but most runs' endings are not known. */
  isBlind: boolean;
}

function ReachedLink({ reached, ...link }: CountScope & { reached: Reached; children: ReactNode }): ReactNode {
  if (reached.isBlind) return <span className="text-faint">Not known</span>;
  return reached.filter ? <CountLink {...link} only={reached.filter} calls={reached.runs} /> : link.children;
}

interface UsersProps extends CountScope {
  reached: Reached;
  /** Null while they are being counted. */
  affected: { users: number; anonymous: number; atLeast: boolean } | null;
}

export function UsersFigure({ reached, affected, ...place }: UsersProps): ReactNode {
  const label = "Users affected";
  if (!affected || (affected.users === 0 && affected.anonymous > 0)) {
    return (
      <Figure label={label} note={affected ? "These runs have no user.id" : "Counting"}>
        <span className="text-faint">{DASH}</span>
      </Figure>
    );
  }
  const { users, anonymous, atLeast } = affected;
  const unnamed = anonymous > 0 ? `${formatCount(anonymous, "run")} had no user.id` : "Each counted once";
  return (
    <Figure label={label} note={atLeast ? "Too many runs to count them all" : unnamed}>
      <ReachedLink {...place} reached={reached}>
        {`${formatNumber(users)}${atLeast ? "+" : ""}`}
      </ReachedLink>
    </Figure>
  );
}

interface ImpactProps extends CountScope {
  focus: Focus;
  reached: Reached;
  tallies: (Spending & EndingValues & Counted)[];
  /** A `UsersFigure`, which takes longer than the rest. */
  users: ReactNode;
}

export function ImpactSection({ focus, reached, tallies, users, ...place }: ImpactProps): ReactNode {
  const bad = tallies.filter(focus.matches);
  const repaired = totalOf(bad.filter(({ impact }) => impact === "repaired"));
  const [spent, all] = [spendOf(bad), spendOf(tallies)];
  const badCalls = { ...place, only: focus.filter, calls: totalOf(bad) };
  const allCalls = { ...place, calls: totalOf(tallies) };
  const ofAll = (share: number, total: string): ReactNode => (
    <>
      {formatEstimate(formatPercent(share), all.estimated)} of{" "}
      <CountLink {...allCalls}>{formatEstimate(total, all.estimated)}</CountLink>
    </>
  );
  const blind = isBlind(shareIn(focus, tallies));
  const counted = all.tokens > 0 && !blind;
  const usd = counted && all.usd !== null ? spent.usd : null;

  function reachedNote(): ReactNode {
    if (focus.unit === "run" || repaired === 0) return "Runs that ended badly";
    return (
      <CountLink {...place} only={{ ...focus.filter, impact: ["repaired"] }} calls={repaired}>
        {formatCount(repaired, "call")} repaired by a retry
      </CountLink>
    );
  }

  function priceNote(): ReactNode {
    if (!counted) return blind ? NEEDS_ENDINGS : "Needs token counts";
    if (usd === null) return "No price is known for these models";
    if (spent.unpricedTokens > 0) return `Without ${formatCompact(spent.unpricedTokens)} tokens that have no price`;
    return <>{ofAll(all.usd ? usd / all.usd : 0, formatMoney(all.usd))} at list prices</>;
  }

  return (
    <Section title="Impact" actions={<span className="text-faint text-xs/5.5">{focus.label}</span>}>
      <dl className="flex flex-1 flex-col border-b">
        <Figure label="Reached the user" note={reachedNote()}>
          <ReachedLink {...place} reached={reached}>
            {formatCount(reached.runs, "run")}
          </ReachedLink>
        </Figure>
        {users}
        <Figure
          label="Tokens spent"
          note={
            counted
              ? ofAll(spent.tokens / all.tokens, formatCompact(all.tokens))
              : blind
                ? NEEDS_ENDINGS
                : `These ${focus.unit}s report no tokens`
          }
        >
          <CountLink {...badCalls}>
            {counted ? formatEstimate(formatCompact(spent.tokens), spent.estimated) : DASH}
          </CountLink>
        </Figure>
        <Figure label="Money spent" note={priceNote()}>
          <CountLink {...badCalls}>{formatSpend({ ...spent, usd })}</CountLink>
        </Figure>
      </dl>
    </Section>
  );
}
