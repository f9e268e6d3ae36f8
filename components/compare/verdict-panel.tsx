import clsx from "clsx";
import { CircleCheck, CircleX, Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { TONES } from "@/components/ui/badge";
import { shortenHashes } from "@/lib/base/format";
import type { Comparison } from "@/lib/compare/types";

/** `wait` is dashed, as all that is not known is, so that it never passes for healthy. */
const LOOKS = {
  pass: { Icon: CircleCheck, word: "Pass", gloss: "", style: TONES.success },
  fail: { Icon: CircleX, word: "Fail", gloss: "", style: TONES.danger },
  wait: { Icon: Hourglass, word: "Wait", gloss: "Not shown to be safe", style: `${TONES.warning} border-dashed` },
};

export function VerdictPanel({ comparison: { verdict, sentence, notes } }: { comparison: Comparison }): ReactNode {
  const { Icon, word, gloss, style } = LOOKS[verdict];
  return (
    <section
      aria-label="Verdict"
      aria-live="polite"
      className={clsx("tinted wrap-anywhere flex flex-col gap-1.5 rounded-lg px-4 py-3.5 [--tint:5%] sm:px-5", style)}
    >
      <div className="flex items-center gap-2 text-base">
        <Icon className="size-4.5!" />
        <h2 className="font-semibold text-lg">{word}</h2>
        {gloss}
      </div>
      <p className="max-w-[90ch] text-pretty font-medium text-base text-ink sm:text-lg">{shortenHashes(sentence)}</p>
      {notes.map((note) => (
        <p key={note} className="max-w-[110ch] text-muted">
          {shortenHashes(note)}
        </p>
      ))}
    </section>
  );
}
