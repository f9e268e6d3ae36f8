"use client";

import type { ReactNode } from "react";
import { Form } from "@/components/ui/form";
import { Timestamp } from "@/components/ui/timestamp";
import { useApiForm } from "@/components/ui/use-api-form";
import { leadWith } from "@/lib/base/tables";
import { isCatchingUp, type OwnDimension } from "@/lib/model/own-dimensions";
import { holdsContent } from "@/lib/spans/allowed-keys";

interface DimensionsFormProps {
  keptAttributes: string[];
  dimensions: OwnDimension[];
  overflowed: string[];
  readOnly: boolean;
}

function Status({ dimension, overflowed }: { dimension: OwnDimension; overflowed: boolean }): ReactNode {
  return (
    <>
      {overflowed && <span className="text-warning">Too many values · </span>}
      {isCatchingUp(dimension) ? "Catching up, back to " : "Since "}
      <Timestamp time={new Date(dimension.sinceMs)} show="minute" />
    </>
  );
}

export function DimensionsForm({ keptAttributes, dimensions, overflowed, readOnly }: DimensionsFormProps): ReactNode {
  const chosen = dimensions.map(({ key }) => key);
  const form = useApiForm({
    method: "PATCH",
    path: "/api/v1/project",
    body: (data) => {
      const ticked = data.getAll("dimensions").map(String);
      return {
        dimensions: leadWith(
          chosen.filter((key) => ticked.includes(key)),
          ticked,
        ),
      };
    },
  });
  const keys = keptAttributes.filter((key) => !holdsContent(key));
  if (keys.length === 0) return <p className="text-muted">Keep an attribute first.</p>;
  const error = form.fieldError("dimensions");
  return (
    <Form form={form} submit="Save dimensions" success="Saved" disabled={readOnly} className="max-w-xl">
      <fieldset aria-label="Dimensions" disabled={readOnly} className="min-w-0 divide-y rounded-lg border">
        {keys.map((key) => {
          const dimension = dimensions.find((one) => one.key === key);
          return (
            <div key={key} className="flex flex-wrap items-center gap-x-3 px-3.5 py-2">
              <label className="flex min-w-0 grow cursor-pointer items-center gap-3">
                <input
                  type="checkbox"
                  name="dimensions"
                  value={key}
                  defaultChecked={!!dimension}
                  className="checkbox"
                />
                <span className="truncate font-mono">{key}</span>
              </label>
              {dimension && (
                <span className="text-faint text-xs">
                  <Status dimension={dimension} overflowed={overflowed.includes(key)} />
                </span>
              )}
            </div>
          );
        })}
      </fieldset>
      {error && (
        <p role="alert" className="text-danger text-xs">
          {error}
        </p>
      )}
    </Form>
  );
}
