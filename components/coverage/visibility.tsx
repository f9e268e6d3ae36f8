import { Circle, CircleCheck, Contrast } from "lucide-react";
import type { ReactNode } from "react";
import { Prose } from "@/components/causes/prose";
import { OutcomeChip } from "@/components/ui/outcome-chip";
import { CHIPS } from "@/lib/outcome/names";
import { LEVEL_LABELS, type SenderProfile, type Visibility, visibilityOf } from "@/lib/spans/coverage/profile";

const ICONS = {
  yes: <CircleCheck className="text-success" />,
  partly: <Contrast className="text-warning [&>path]:fill-current" />,
  no: <Circle className="text-faint" />,
};

export function VisibilityLevel({ level }: Pick<Visibility, "level">): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap align-top">
      {ICONS[level]}
      {LEVEL_LABELS[level]}
    </span>
  );
}

/** Which of the five chips a sender can reveal, with the reason for each gap and its fix. */
export function ChipTable({ profile: { name, chips } }: { profile: SenderProfile }): ReactNode {
  return (
    <table aria-label={`What ${name} can reveal`} className="w-full text-left max-md:block md:table-fixed">
      <thead className="text-faint text-xs max-md:sr-only [&_th]:h-8 [&_th]:pl-4 [&_th]:font-medium">
        <tr>
          <th className="w-40">Outcome</th>
          <th className="w-24">Visible</th>
          <th>Gap</th>
          <th>Fix</th>
        </tr>
      </thead>
      <tbody className="max-md:block">
        {CHIPS.map((chip) => {
          const seen = visibilityOf(chips, chip);
          return (
            <tr
              key={chip}
              className="grid-cols-[1fr_auto] gap-y-1.5 border-t align-top max-md:grid max-md:px-4 max-md:py-3 md:*:py-2.5 md:*:pl-4"
            >
              <th scope="row" className="*:flex *:w-fit">
                <OutcomeChip outcome={chip} />
              </th>
              <td>
                <VisibilityLevel level={seen.level} />
              </td>
              <td className="col-span-2 text-muted max-md:empty:hidden">
                {seen.level !== "yes" && <Prose text={seen.why} />}
              </td>
              <td className="col-span-2 max-md:empty:hidden md:pr-4">
                {seen.level !== "yes" && <Prose text={seen.fix} />}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
