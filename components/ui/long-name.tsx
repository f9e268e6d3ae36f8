import clsx from "clsx";
import type { ReactNode } from "react";

/** A path, after a short word such as a route's method. */
const PATH = /^([^\s/]{1,8} )?([^\s/]*\/\S*)$/;

interface LongNameProps {
  name: string;
  title?: string;
  className?: string;
}

/** A name on one line. Paths share their start and differ at the end, so one that doesn't fit loses its start. */
export function LongName({ name, title = name, className }: LongNameProps): ReactNode {
  const [, word, path] = PATH.exec(name) ?? [];
  return (
    <span title={title} className={clsx("min-w-0", path ? "flex overflow-hidden" : "block truncate", className)}>
      {word && <span className="whitespace-pre">{word}</span>}
      {path ? (
        <span dir="rtl" className="truncate">
          <bdi dir="ltr">{path}</bdi>
        </span>
      ) : (
        name
      )}
    </span>
  );
}
