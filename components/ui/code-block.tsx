import clsx from "clsx";
import { Fragment, type ReactNode } from "react";
import { CopyButton } from "./copy-button";
import { type CodeLanguage, highlight } from "./highlight";

interface CodeBlockProps {
  code: string;
  language?: CodeLanguage;
  /** A file name or a short caption. */
  title?: string;
}

/** For server components only: the highlighter must not reach the browser. */
export function CodeBlock({ code, language = "text", title }: CodeBlockProps): ReactNode {
  return (
    <div className="relative min-w-0 rounded-lg border bg-surface">
      {title && <div className="flex h-9 items-center border-b px-3.5 text-faint text-xs">{title}</div>}
      <CopyButton text={code} label="Copy code" className="absolute top-1 right-1" />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre tabIndex={0} className={clsx("overflow-x-auto rounded-lg px-3.5 py-2.5 text-xs/5", !title && "mr-9")}>
        <code>
          {highlight(code, language).map((line, number) => (
            <Fragment key={number}>
              {number > 0 && "\n"}
              {line.map(({ offset, color, content }) => (
                <span key={offset} style={{ color }}>
                  {content}
                </span>
              ))}
            </Fragment>
          ))}
        </code>
      </pre>
    </div>
  );
}
