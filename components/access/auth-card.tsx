import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";

interface AuthCardProps {
  title: string;
  description?: ReactNode;
  /** Small print under the card. */
  footer?: ReactNode;
  children?: ReactNode;
}

export function AuthCard({ title, description, footer, children }: AuthCardProps): ReactNode {
  return (
    <>
      <div className="flex flex-col gap-5 rounded-xl border bg-raised p-6 shadow-xs sm:p-7 [&_button]:h-9 [&_button]:w-full [&_form>:last-child]:gap-0 [&_input]:h-9">
        <div className="wrap-anywhere">
          <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-pretty text-base text-muted">{description}</p>}
        </div>
        {children}
      </div>
      {footer && <p className="text-balance px-2 text-center text-faint text-xs/5">{footer}</p>}
    </>
  );
}

/** For a one-time link that no longer works. The children say how to get another. */
export function DeadLink({ children }: { children: ReactNode }): ReactNode {
  return (
    <AuthCard
      title="This link no longer works"
      description={<>It has been used or replaced, or has expired. {children}</>}
    >
      <ButtonLink href="/sign-in" className="h-9">
        Go to sign-in
      </ButtonLink>
    </AuthCard>
  );
}

export function OrDivider(): ReactNode {
  return (
    <div className="flex items-center gap-3 text-faint text-xs before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
      or
    </div>
  );
}
