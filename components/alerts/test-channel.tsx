"use client";

import clsx from "clsx";
import { LoaderCircle, Send } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useApiForm } from "@/components/ui/use-api-form";
import type { Attempt } from "@/lib/alerts/schemas/channel";

function verdictOn({ ok, accepted }: Attempt): string {
  if (ok) return "Test delivered";
  return accepted?.length ? "Test missed some recipients" : "Test failed";
}

export function TestChannel({ id, name }: { id: string; name: string }): ReactNode {
  const { send, pending, reply, error } = useApiForm<Attempt>({ method: "POST", path: `/api/v1/channels/${id}/test` });
  return (
    <>
      <span
        role="status"
        className={clsx("text-xs empty:hidden max-md:order-last md:mr-2", reply?.ok ? "text-success" : "text-danger")}
      >
        {!pending && (error ?? (reply && verdictOn(reply)))}
      </span>
      <Button size="sm" aria-label={`Test ${name}`} aria-busy={pending} onClick={() => send()}>
        {pending ? <LoaderCircle className="motion-safe:animate-spin" /> : <Send />}
        Test
      </Button>
    </>
  );
}
