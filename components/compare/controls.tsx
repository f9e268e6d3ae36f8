"use client";

import { ArrowLeftRight, ListFilter } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ComponentProps, type ReactNode, startTransition, useOptimistic, useState } from "react";
import { FilterRows, type Suggestions } from "@/components/alerts/filter-rows";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import { Popover } from "@/components/ui/popover";
import { formatExactPercent } from "@/lib/base/format";
import { type CompareChoices, compareHref } from "@/lib/compare/request";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { type FilterTerm, filterLabel, termsOf, withTerms } from "@/lib/model/filter-terms";

const MARGINS = [0.005, 0.01, 0.02, 0.05, 0.1];

interface PickerProps extends Pick<ComponentProps<"select">, "className"> {
  label: string;
  value: string;
  options: (readonly [value: string, text: string])[];
  onPick: (value: string) => void;
}

function Picker({ label, value, options, onPick, className }: PickerProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: Select is one
    <label className={`flex min-w-0 flex-col gap-1 ${className}`}>
      <span className="font-medium text-faint text-xs">{label}</span>
      <Select aria-label={label} value={value} onChange={({ target }) => onPick(target.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </Select>
    </label>
  );
}

interface FilterProps {
  choices: CompareChoices;
  suggestions: Suggestions;
  onApply: (filter: TraceFilter) => void;
}

function FilterButton({ choices: { by, filter }, suggestions, onApply }: FilterProps): ReactNode {
  const [terms, setTerms] = useState<FilterTerm[] | null>(null);
  const applied = termsOf(filter);
  const opened = applied.length > 0 ? applied : [{ key: "service", value: "" }];
  const trigger = (
    <Button>
      <ListFilter className="text-faint" />
      Filter{applied.length > 0 && ` (${applied.length})`}
    </Button>
  );
  return (
    <Popover
      label="Filter"
      trigger={trigger}
      align="end"
      open={terms !== null}
      onOpenChange={(open) => setTerms(open ? opened : null)}
      className="w-104 p-3"
    >
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          onApply(withTerms(filter, terms ?? []));
          setTerms(null);
        }}
      >
        <FilterRows
          unit="run"
          terms={terms ?? applied}
          suggestions={suggestions}
          without={[by, ...ENDING_KEYS]}
          onChange={setTerms}
        />
        <Button type="submit" variant="primary" className="self-end">
          Apply
        </Button>
      </form>
    </Popover>
  );
}

interface ControlsProps {
  project: string;
  choices: CompareChoices;
  dimensions: readonly string[];
  values: string[];
  /** The baseline that was taken, where none was given. */
  usual: string | null;
  suggestions: Suggestions;
}

export function CompareControls({
  project,
  choices,
  dimensions,
  values,
  usual,
  suggestions,
}: ControlsProps): ReactNode {
  const router = useRouter();
  const [shown, show] = useOptimistic(choices);
  const { by, candidate, baseline, margin } = shown;
  const other = baseline ?? usual;

  function change(changes: Partial<CompareChoices>): void {
    startTransition(() => {
      show({ ...shown, ...changes });
      router.push(compareHref(project, { ...shown, ...changes }), { scroll: false });
    });
  }

  const named = [...new Set([...values, candidate, baseline])].filter((value) => value !== null);
  const optionsBut = (but: string | null): [string, string][] =>
    named.filter((value) => value !== but).map((value) => [value, value]);
  return (
    <div className="flex flex-wrap items-end gap-2">
      <Picker
        label="Compare by"
        className="w-40 max-sm:w-full"
        value={by}
        options={dimensions.map((name) => [name, filterLabel(name)])}
        onPick={(name) => change({ by: name, candidate: null, baseline: null })}
      />
      <div className="flex items-end gap-1 max-sm:w-full sm:mx-2 sm:w-120">
        <Picker
          label="Candidate"
          className="flex-1"
          value={candidate ?? ""}
          options={[["", "Choose…"], ...optionsBut(null)]}
          onPick={(value) => change({ candidate: value || null, baseline: value === baseline ? candidate : baseline })}
        />
        <Button
          variant="ghost"
          size="icon"
          className="mb-0.5"
          aria-label="Swap the candidate and the baseline"
          title="Swap"
          disabled={!candidate || !other || other === candidate}
          onClick={() => change({ candidate: other, baseline: candidate })}
        >
          <ArrowLeftRight />
        </Button>
        <Picker
          label="Baseline"
          className="flex-1"
          value={baseline ?? ""}
          options={[["", usual ? `${usual} (most runs)` : "Most runs"], ...optionsBut(candidate)]}
          onPick={(value) => change({ baseline: value || null })}
        />
      </div>
      <Picker
        label="Margin"
        className="w-32"
        value={`${margin}`}
        options={[...new Set([...MARGINS, margin])]
          .sort((one, another) => one - another)
          .map((share) => [`${share}`, formatExactPercent(share).replace("%", share === 0.01 ? " point" : " points")])}
        onPick={(share) => change({ margin: Number(share) })}
      />
      <FilterButton choices={shown} suggestions={suggestions} onApply={(filter) => change({ filter })} />
    </div>
  );
}
