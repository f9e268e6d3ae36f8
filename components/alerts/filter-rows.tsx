"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/input";
import { fromKeys } from "@/lib/base/tables";
import { DIMENSIONS, FILTER_KEYS } from "@/lib/model/dimensions";
import { type FilterTerm, filterLabel, valueLabel } from "@/lib/model/filter-terms";
import type { CountUnit } from "@/lib/model/units";

/** For each filter that is typed, the values that have been seen. A kept attribute is offered by being a key. */
export type Suggestions = Record<string, string[]>;

const CHOICES: Record<string, readonly string[] | undefined> = fromKeys(FILTER_KEYS, (key) => DIMENSIONS[key].values);

interface RowProps {
  term: FilterTerm;
  suggestions: Suggestions;
  without: string[];
  invalid: boolean;
  onChange: (term: FilterTerm | null) => void;
}

function FilterRow({ term, suggestions, without, invalid, onChange }: RowProps): ReactNode {
  const listId = useId();
  const { key, value } = term;
  const choices = CHOICES[key];
  const keys = [...FILTER_KEYS, "q", ...Object.keys(suggestions)].filter((one) => !without.includes(one));
  const control = { name: "filter", "aria-label": filterLabel(key), "aria-invalid": invalid || undefined, value };
  return (
    <div className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_auto] items-center gap-2">
      <Select
        aria-label="Filter by"
        value={key}
        onChange={({ target }) => onChange({ key: target.value, value: CHOICES[target.value]?.[0] ?? "" })}
      >
        {[...new Set([...keys, key])].map((option) => (
          <option key={option} value={option}>
            {filterLabel(option)}
          </option>
        ))}
      </Select>
      {choices ? (
        <Select {...control} onChange={({ target }) => onChange({ key, value: target.value })}>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {valueLabel({ key, value: choice })}
            </option>
          ))}
        </Select>
      ) : (
        <Input
          {...control}
          list={listId}
          placeholder="Any"
          maxLength={1000}
          autoComplete="off"
          onChange={({ target }) => onChange({ key, value: target.value })}
        />
      )}
      <datalist id={listId}>
        {suggestions[key]?.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
      <Button
        variant="ghost"
        size="icon"
        aria-label={`Remove the ${filterLabel(key)} filter`}
        onClick={() => onChange(null)}
      >
        <X />
      </Button>
    </div>
  );
}

interface FilterRowsProps {
  unit: CountUnit;
  terms: FilterTerm[];
  suggestions: Suggestions;
  /** Filters that are not offered. */
  without?: string[];
  error?: string;
  onChange: (terms: FilterTerm[]) => void;
}

export function FilterRows({ unit, terms, suggestions, without = [], error, onChange }: FilterRowsProps): ReactNode {
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium">Which {unit}s</legend>
      {terms.map((term, index) => (
        <FilterRow
          key={index}
          term={term}
          suggestions={suggestions}
          without={without}
          invalid={Boolean(error)}
          onChange={(changed) => onChange(changed ? terms.with(index, changed) : terms.toSpliced(index, 1))}
        />
      ))}
      <div className="flex items-center gap-3">
        <Button name="filter" size="sm" onClick={() => onChange([...terms, { key: "service", value: "" }])}>
          <Plus />
          Add a filter
        </Button>
        <span className="text-faint text-xs">
          {terms.length === 0 && `All ${unit}s of the project.`}
          {terms.length > 1 && "Values of one filter are OR; filters are AND."}
        </span>
      </div>
      {error && (
        <p role="alert" className="text-danger text-xs">
          {error}
        </p>
      )}
    </fieldset>
  );
}
