import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import type { FilterError } from "@/lib/model/filter-error";

const TIME_KEYS = ["range", "from", "to"];

interface BadFilterProps {
  error: FilterError;
  path: string;
  query: URLSearchParams;
}

export function BadFilter({ error, path, query }: BadFilterProps): ReactNode {
  const rest = new URLSearchParams(query);
  const aboutTime = TIME_KEYS.includes(error.key);
  for (const key of aboutTime ? TIME_KEYS : [error.key]) rest.delete(key);
  const repair = (
    <ButtonLink href={`${path}?${rest}`}>Continue without {aboutTime ? "the time range" : error.key}</ButtonLink>
  );
  return (
    <div role="alert">
      <EmptyState icon={<CircleAlert />} title="This link has a filter that cannot be read" actions={repair}>
        {error.message}
      </EmptyState>
    </div>
  );
}
