import clsx from "clsx";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link";

const WIDTHS = { narrow: "max-w-3xl", normal: "max-w-6xl", wide: "max-w-[90rem]" };

/** The centred column of a page. Its children are spaced evenly. */
export function Page({ width = "normal", children }: { width?: keyof typeof WIDTHS; children: ReactNode }): ReactNode {
  return (
    <div className={clsx("mx-auto flex flex-col gap-8 px-4 pt-6 pb-16 md:px-8 md:pt-8", WIDTHS[width])}>{children}</div>
  );
}

interface HeadingProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

interface PageHeaderProps extends HeadingProps {
  back?: { href: string; label: string };
}

export function PageHeader({ title, description, actions, back }: PageHeaderProps): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0">
        {back && (
          <Link href={back.href} className="mb-2 -ml-1 inline-flex items-center gap-0.5 text-muted hover:text-ink">
            <ChevronLeft />
            {back.label}
          </Link>
        )}
        <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
        {description && <div className="mt-1 max-w-[70ch] text-base text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

interface SectionProps extends HeadingProps {
  id?: string;
  className?: string;
  children: ReactNode;
}

export function Section({ title, description, actions, id, className, children }: SectionProps): ReactNode {
  return (
    <section id={id} className={clsx("flex min-w-0 scroll-mt-16 flex-col gap-3", className)}>
      <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-2">
        <div className="min-w-0">
          <h2 className="font-semibold text-base">{title}</h2>
          {description && <div className="max-w-[70ch] text-muted">{description}</div>}
        </div>
        {actions && <div className="flex items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
