import { groupBy } from "@/lib/base/group-by";
import { CHIPS, type Chip } from "@/lib/outcome/names";
import { senderProfile } from "@/lib/spans/coverage";
import { type SenderProfile, visibilityOf } from "@/lib/spans/coverage/profile";
import { addEndings, type CoverageReport, type EndingCounts, type ServiceSender } from "./report";

/** A sender in use, and what it leaves out. */
export interface SenderGap extends EndingCounts {
  sender: string;
  profile: SenderProfile;
  sources: ServiceSender[];
  /** The outcomes that it never reveals. */
  hidden: { outcome: Chip; fix: string }[];
}

/** Those with calls of no known outcome first. */
export function senderGaps({ sources: all }: CoverageReport): SenderGap[] {
  return [...groupBy(all, ({ sender }) => sender)]
    .map(([sender, sources]) => {
      const profile = senderProfile(sender);
      const hidden = CHIPS.flatMap((outcome) => {
        const seen = visibilityOf(profile.chips, outcome);
        return seen.level === "no" ? { outcome, fix: seen.fix } : [];
      });
      return { sender, profile, sources, hidden, ...addEndings(sources) };
    })
    .filter(({ notReported, hidden }) => notReported > 0 || hidden.length > 0)
    .sort((one, other) => other.notReported - one.notReported);
}

/** Something was sent that could not be used as it was. */
export function hasFaultyInput(report: CoverageReport): boolean {
  const { rejections, overflows, fastClocks, unknownFinishWords, droppedFields } = report;
  return [rejections, overflows, fastClocks, unknownFinishWords, droppedFields].some(({ length }) => length > 0);
}
