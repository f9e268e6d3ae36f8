import type { ReactNode } from "react";
import { Section } from "@/components/ui/page-layout";
import type { EndingValues } from "@/lib/alerts/measurement";
import { DASH, formatCompact, formatCount, formatMoney, formatNumber, formatPercent } from "@/lib/base/format";
import { totalOf } from "@/lib/model/rates";
import type { Focus } from "@/lib/overview/focus";
import { type Spending, spendOf } from "@/lib/prices/cost";
import type { Impact as CallImpact } from "@/lib/spans/types";
import { CountLink, type CountScope } from "./count-link";

function Figure({ label, note, children }: { label: string; note: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid flex-1 grid-cols-[minmax(0,1fr)_auto] content-center items-center gap-x-4 border-t py-2.5">
      <dt className="font-medium">{label}</dt>
      <dd className="row-span-2 font-semibold text-xl tabular-nums tracking-tight">{children}</dd>
      <dd className="text-faint text-xs/5">{note}</dd>
    </div>
  );
}

interface ImpactLinkProps extends CountScope {
  focus: Focus;
  impact: CallImpact;
  calls: number;
  children: ReactNode;
}

/** No filter finds the calls of one impact among those of another, so that 0 has no link. */
function ImpactLink({ focus: { filter }, impact, ...link }: ImpactLinkProps): ReactNode {
  if (filter.impact.length > 0 && !filter.impact.includes(impact)) return link.children;
  return <CountLink {...link} only={{ ...filter, impact: [impact] }} />;
}

interface UsersProps extends CountScope {
  focus: Focus;
  /** Those that reached the user. */
  calls: number;
  /** Null while they are being counted. */
  affected: { users: number; anonymous: number; atLeast: boolean } | null;
}

export function UsersFigure({ focus, calls, affected, ...place }: UsersProps): ReactNode {
  const label = "Users affected";
  if (!affected || (affected.users === 0 && affected.anonymous > 0)) {
    return (
      <Figure label={label} note={affected ? "These calls have no user.id" : "Counting"}>
        <span className="text-faint">{DASH}</span>
      </Figure>
    );
  }
  const { users, anonymous, atLeast } = affected;
  const unnamed = anonymous > 0 ? `${formatCount(anonymous, "call")} had no user.id` : "Each counted once";
  return (
    <Figure label={label} note={atLeast ? "Too many calls to count them all" : unnamed}>
      <ImpactLink {...place} focus={focus} impact="final" calls={calls}>
        {`${formatNumber(users)}${atLeast ? "+" : ""}`}
      </ImpactLink>
    </Figure>
  );
}

interface ImpactProps extends CountScope {
  focus: Focus;
  tallies: (Spending & EndingValues & { count: number })[];
  /** A `UsersFigure`, which takes longer than the rest. */
  users: ReactNode;
}

export function ImpactSection({ focus, tallies, users, ...place }: ImpactProps): ReactNode {
  const bad = tallies.filter(focus.matches);
  const final = totalOf(bad.filter(({ impact }) => impact === "final"));
  const repaired = totalOf(bad.filter(({ impact }) => impact === "repaired"));
  const [spent, all] = [spendOf(bad), spendOf(tallies)];
  const badCalls = { ...place, only: focus.filter, calls: totalOf(bad) };
  const allCalls = { ...place, calls: totalOf(tallies) };
  const ofAll = (share: number, total: string): ReactNode => (
    <>
      {formatPercent(share)} of <CountLink {...allCalls}>{total}</CountLink>
    </>
  );
  const counted = all.tokens > 0;
  const usd = counted && all.usd !== null ? spent.usd : null;

  function priceNote(): ReactNode {
    if (!counted) return "Needs token counts";
    if (usd === null) return "No price is known for these models";
    if (spent.unpricedTokens > 0) return `Without ${formatCompact(spent.unpricedTokens)} tokens that have no price`;
    return <>{ofAll(all.usd ? usd / all.usd : 0, formatMoney(all.usd))} at list prices</>;
  }

  return (
    <Section title="Impact" actions={<span className="text-faint text-xs/5.5">{focus.label}</span>}>
      <dl className="flex flex-1 flex-col border-b">
        <Figure
          label="Reached the user"
          note={
            <ImpactLink {...place} focus={focus} impact="repaired" calls={repaired}>
              {formatCount(repaired, "call")} repaired by a retry
            </ImpactLink>
          }
        >
          <ImpactLink {...place} focus={focus} impact="final" calls={final}>
            {formatNumber(final)}
          </ImpactLink>
        </Figure>
        {users}
        <Figure
          label="Tokens spent"
          note={counted ? ofAll(spent.tokens / all.tokens, formatCompact(all.tokens)) : "These calls report no tokens"}
        >
          <CountLink {...badCalls}>{counted ? formatCompact(spent.tokens) : DASH}</CountLink>
        </Figure>
        <Figure label="Money spent" note={priceNote()}>
          <CountLink {...badCalls}>{formatMoney(usd)}</CountLink>
        </Figure>
      </dl>
    </Section>
  );
}
