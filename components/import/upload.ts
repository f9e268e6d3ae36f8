import type { ReactNode } from "react";
import { explainError, fetchJson } from "@/components/ui/use-json";
import { MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE, type UploadReport } from "@/lib/import/report";
import { href } from "@/lib/model/links";

export interface Upload {
  file: File;
  report?: UploadReport;
  error?: ReactNode;
}

async function attempt(file: File, findProject: () => Promise<string>): Promise<Upload> {
  if (file.size > MAX_UPLOAD_BYTES) return { file, error: `The file ${UPLOAD_TOO_LARGE}.` };
  try {
    const init = { method: "POST", headers: { "content-type": "application/octet-stream" }, body: file };
    return { file, report: await fetchJson(href("/api/ui/import", await findProject()), init) };
  } catch (error) {
    return { file, error: explainError(error as Error) };
  }
}

export function upload(file: File, project: string): Promise<Upload> {
  return attempt(file, async () => project);
}

export function uploadToNewProject(file: File): Promise<Upload> {
  return attempt(file, async () => {
    const slug = `import-${new Date().toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "")}`;
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ slug }) };
    await fetchJson("/api/v1/projects", init);
    return slug;
  });
}

/** The first-run page gives way to the overview once there are calls, but not while that would take an import's result away. */
export function isShowingImport(): boolean {
  return document.querySelector("[data-holds-page]") !== null;
}
