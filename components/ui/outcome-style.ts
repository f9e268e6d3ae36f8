import {
  Ban,
  Braces,
  Check,
  CircleDashed,
  CirclePause,
  CircleQuestionMark,
  Footprints,
  Hand,
  Infinity as InfinityIcon,
  type LucideIcon,
  OctagonMinus,
  PencilOff,
  RefreshCw,
  Repeat2,
  Scissors,
  ScissorsLineDashed,
  Shield,
  TimerOff,
  TriangleAlert,
  Unlink,
  Unplug,
  Wrench,
  X,
} from "lucide-react";
import { fromKeys } from "@/lib/base/tables";
import { OUTCOMES, type Outcome } from "@/lib/outcome/names";
import { OUTCOME_TABLE } from "@/lib/outcome/table";

/** Named one by one, so that pages carry no others. */
const ICONS = {
  Ban,
  Braces,
  Check,
  CircleDashed,
  CirclePause,
  CircleQuestionMark,
  Footprints,
  Hand,
  Infinity: InfinityIcon,
  OctagonMinus,
  PencilOff,
  RefreshCw,
  Repeat2,
  Scissors,
  ScissorsLineDashed,
  Shield,
  TimerOff,
  TriangleAlert,
  Unlink,
  Unplug,
  Wrench,
  X,
};

export const OUTCOME_ICONS: Record<Outcome, LucideIcon> = fromKeys(
  OUTCOMES,
  (outcome) => ICONS[OUTCOME_TABLE[outcome].icon],
);

/** A CSS colour for chips and charts alike. It follows the theme. */
export function outcomeColor(outcome: Outcome): string {
  return `var(--outcome-${outcome})`;
}

/** For the root element. Older browsers know `light-dark()` only as the build rewrites it, in style sheets. */
export const OUTCOME_COLOR_VARIABLES: Record<string, string> = Object.fromEntries(
  Object.entries(OUTCOME_TABLE).map(([outcome, { color }]) => [
    `--outcome-${outcome}`,
    `color-mix(in srgb, ${color[0]}, ${color[1]} var(--darkness))`,
  ]),
);
