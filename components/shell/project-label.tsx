import type { ReactNode } from "react";
import type { ProjectName } from "@/lib/model/project";

/** Names need not be unique, so the slug tells namesakes apart. */
export function slugIfNamesake({ slug, name }: ProjectName, among: ProjectName[]): string | undefined {
  return among.some((other) => other.slug !== slug && other.name.toLowerCase() === name.toLowerCase())
    ? slug
    : undefined;
}

export function ProjectLabel({ project, among }: { project: ProjectName; among: ProjectName[] }): ReactNode {
  const slug = slugIfNamesake(project, among);
  return (
    <span
      title={`${project.name} (${project.slug})`}
      className="grid auto-cols-[minmax(0,max-content)] grid-flow-col items-baseline gap-2"
    >
      <span className="truncate">{project.name}</span>
      {slug && (
        <span dir="rtl" className="truncate font-normal text-faint text-xs">
          <bdi dir="ltr">{slug}</bdi>
        </span>
      )}
    </span>
  );
}
