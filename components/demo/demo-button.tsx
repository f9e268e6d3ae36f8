"use client";

import { LoaderCircle, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useActionState } from "react";
import { Button } from "@/components/ui/button";
import { explainError, fetchJson } from "@/components/ui/use-json";
import { href } from "@/lib/model/links";

export function DemoButton(): ReactNode {
  const router = useRouter();

  async function loadDemo(): Promise<ReactNode> {
    try {
      const { project } = await fetchJson<{ project: string }>("/api/v1/demo", { method: "POST" });
      router.push(href("/", project));
      // The shell has yet to list the new project.
      router.refresh();
      return null;
    } catch (error) {
      return explainError(error as Error);
    }
  }

  const [error, load, loading] = useActionState(loadDemo, null);
  return (
    <form action={load} className="flex flex-col items-start gap-1.5">
      <Button type="submit" variant="primary" disabled={loading}>
        {loading ? <LoaderCircle className="motion-safe:animate-spin" /> : <Play />}
        {loading ? "Loading demo data" : "Load demo data"}
      </Button>
      {error && (
        <p role="alert" className="text-danger text-xs">
          {error}
        </p>
      )}
    </form>
  );
}
