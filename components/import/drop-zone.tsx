"use client";

import clsx from "clsx";
import { FileUp, LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page-layout";
import { MAX_UPLOAD_BYTES, READABLE } from "@/lib/import/report";
import { MIB } from "@/lib/otlp/limits";
import { ImportResult } from "./import-result";
import { archiveUploader, isAllTooOld, type Upload, upload } from "./upload";

/** Takes files that are dropped anywhere on the page, where the browser would else open them. Gives whether some are over it. */
function useDroppedFiles(onDrop: (files: File[]) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  const deliver = useEffectEvent(onDrop);
  useEffect(() => {
    function follow(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setIsOver(event.type === "dragover");
      if (event.type === "drop") deliver([...event.dataTransfer.files]);
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) window.addEventListener(type, follow, listening);
    return () => listening.abort();
  }, []);
  return isOver;
}

export function DropZone({ project, canCreateProject }: { project: string; canCreateProject: boolean }): ReactNode {
  const [uploads, setUploads] = useState<Upload[]>([]);
  const [reading, setReading] = useState<File | null>(null);
  const [picker, zone] = [useRef<HTMLInputElement>(null), useRef<HTMLDivElement>(null)];
  const queue = useRef(Promise.resolve());
  const [uploadToArchive] = useState(archiveUploader);

  async function uploadWhereItFits(file: File): Promise<Upload> {
    const here = await upload(file, project);
    return canCreateProject && isAllTooOld(here) ? uploadToArchive(file) : here;
  }

  function take(files: File[], send = uploadWhereItFits): void {
    zone.current?.scrollIntoView({ block: "center" });
    for (const file of files) {
      queue.current = queue.current.then(async () => {
        setReading(file);
        const done = await send(file);
        setUploads((earlier) => [done, ...earlier.filter((one) => one.file.name !== file.name)]);
        setReading(null);
      });
    }
  }

  const isOver = useDroppedFiles(take);
  const holdsPage = reading !== null || uploads.some(({ report }) => report?.range);
  return (
    <Section title="Or try it on traces you already have" description={`${READABLE}, of any age.`}>
      <div
        ref={zone}
        data-holds-page={holdsPage || undefined}
        className={clsx(
          "flex flex-wrap items-center justify-between gap-3 rounded-lg border border-dashed px-4 py-3.5 transition-colors",
          isOver ? "border-accent bg-accent/10" : "border-line-strong bg-surface",
        )}
      >
        <div className="min-w-0">
          <p className="font-medium">Drop a file on this page</p>
          <p className="text-muted">
            JSON, JSON Lines or protobuf, gzipped or not. Up to {MAX_UPLOAD_BYTES / MIB} MiB.
          </p>
        </div>
        <Button onClick={() => picker.current?.click()}>
          <FileUp />
          Choose a file
        </Button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          aria-label="Files of traces"
          onChange={({ currentTarget }) => {
            take([...(currentTarget.files ?? [])]);
            // Or choosing the same file again would change nothing.
            currentTarget.value = "";
          }}
        />
      </div>
      <div aria-live="polite" className="flex flex-col gap-3 empty:-mt-3">
        {reading && (
          <p className="wrap-anywhere flex items-center gap-2 text-muted">
            <LoaderCircle className="motion-safe:animate-spin" />
            Importing {reading.name}
          </p>
        )}
        {uploads.map((one) => (
          <ImportResult
            key={`${one.file.name} ${one.report?.project}`}
            {...one}
            onNewProject={canCreateProject && !reading ? () => take([one.file], uploadToArchive) : undefined}
          />
        ))}
      </div>
    </Section>
  );
}
