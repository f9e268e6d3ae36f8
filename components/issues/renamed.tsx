import { Fragment, type ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { issueHref } from "@/lib/issues/group";
import type { Issue } from "@/lib/issues/types";
import type { IssueProps } from "./issue-parts";

/** Leads from an issue to the others that a renamed operation made of it. */
export function RenamedNote({ project, issue, filter, relatives }: IssueProps & { relatives: Issue[] }): ReactNode {
  const heirs = relatives.filter(({ formerIds }) => formerIds.includes(issue.id));
  const links = (issues: Issue[]): ReactNode =>
    issues.map(({ id, operation }, index) => (
      <Fragment key={id}>
        {index > 0 && ", "}
        <Link href={issueHref(project, id, filter)} className="link wrap-anywhere">
          {operation}
        </Link>
      </Fragment>
    ));
  if (heirs.length > 0)
    return <Notice>Its operation was renamed. It goes on, with its history, in {links(heirs)}.</Notice>;
  if (relatives.length === 0) return null;
  return (
    <p className="text-muted">Its operation was renamed. The rest of the former issue is in {links(relatives)}.</p>
  );
}
