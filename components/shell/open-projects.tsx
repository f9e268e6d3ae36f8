"use client";

import { createContext, type ReactNode, use } from "react";
import type { ProjectName } from "@/lib/model/project";
import { useProject } from "./viewer";

const ProjectsContext = createContext<ProjectName[]>([]);

export function OpenProjects({ projects, children }: { projects: ProjectName[]; children: ReactNode }): ReactNode {
  return <ProjectsContext value={projects}>{children}</ProjectsContext>;
}

interface HeaderProjects {
  projects: ProjectName[];
  /** The one that the address names, unless it is missing or closed to the viewer. */
  current?: ProjectName;
  /** Where the header's links lead. Absent for someone who is in no project. */
  linked?: string;
}

export function useOpenProjects(): HeaderProjects {
  const [projects, named] = [use(ProjectsContext), useProject()];
  const current = projects.find(({ slug }) => slug === named);
  return { projects, current, linked: (current ?? projects[0])?.slug };
}
