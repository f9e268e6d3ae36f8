"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";

export function RemoveDemo({ slug }: { slug: string }): ReactNode {
  return (
    <ConfirmButton
      label="Remove"
      subject="the demo"
      trigger={<Button>Remove the demo</Button>}
      path={`/api/v1/project?project=${slug}&confirm=${slug}`}
      // A full load, so that no page of the project stays in the router's memory.
      onDone={() => location.assign("/")}
    >
      The project {slug} is deleted with everything in it, and its traffic stops. Other projects are not touched.
    </ConfirmButton>
  );
}
