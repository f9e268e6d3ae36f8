import type { ReactNode } from "react";
import { explainError, fetchJson } from "@/components/ui/use-json";
import { MAX_UPLOAD_BYTES, tookNothing, UPLOAD_TOO_LARGE, type UploadReport } from "@/lib/import/report";
import { href } from "@/lib/model/links";

export interface Upload {
  file: File;
  report?: UploadReport;
  error?: ReactNode;
}

async function attempt(file: File, findAddress: () => Promise<string>): Promise<Upload> {
  if (file.size > MAX_UPLOAD_BYTES) return { file, error: `The file ${UPLOAD_TOO_LARGE}.` };
  try {
    const init = { method: "POST", headers: { "content-type": "application/octet-stream" }, body: file };
    return { file, report: await fetchJson(await findAddress(), init) };
  } catch (error) {
    return { file, error: explainError(error as Error) };
  }
}

export function upload(file: File, project: string): Promise<Upload> {
  return attempt(file, async () => href("/api/ui/import", project));
}

async function createArchive(): Promise<string> {
  const slug = `import-${new Date().toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "")}`;
  const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ slug }) };
  await fetchJson("/api/v1/projects", init);
  return slug;
}

/** Sends old files to one new project, which is made for the first of them. */
export function archiveUploader(): (file: File) => Promise<Upload> {
  let slug: string | undefined;
  return (file) =>
    attempt(file, async () => {
      slug ??= await createArchive();
      return `/api/ui/import?${new URLSearchParams({ project: slug, archive: "true" })}`;
    });
}

export function isAllTooOld({ report }: Upload): boolean {
  return report !== undefined && tookNothing(report) && Boolean(report.rejections.too_old);
}

/** The first-run page gives way to the overview once there are calls, but not while that would take an import's result away. */
export function isShowingImport(): boolean {
  return document.querySelector("[data-holds-page]") !== null;
}
