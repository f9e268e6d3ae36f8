"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useMemo, useState } from "react";
import { wallTime } from "@/lib/base/format";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import { savePreference } from "./preferences";

interface Viewer {
  zone: string;
  /** The same on server and client at first, then advancing twice a minute. */
  now: Date;
  letterKeys: boolean;
}

const ViewerContext = createContext<Viewer>({ zone: "UTC", now: new Date(0), letterKeys: true });

export function useViewer(): Viewer {
  return use(ViewerContext);
}

/** The slug of the project being viewed. */
export function useProject(): string {
  return useSearchParams().get("project") || DEFAULT_PROJECT;
}

interface ViewerProviderProps {
  zone: string;
  letterKeys: boolean;
  renderedAt: Date;
  children: ReactNode;
}

export function ViewerProvider({ zone, letterKeys, renderedAt, children }: ViewerProviderProps): ReactNode {
  const router = useRouter();
  const [now, setNow] = useState(renderedAt);

  useEffect(() => {
    const timer = setInterval(() => setNow(new Date()), 30_000);
    return () => clearInterval(timer);
  }, []);

  useEffect(() => {
    const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const moment = new Date();
    savePreference("zone", browserZone);
    if (wallTime(moment, browserZone) !== wallTime(moment, zone)) router.refresh();
  }, [zone, router]);

  const viewer = useMemo(() => ({ zone, now, letterKeys }), [zone, now, letterKeys]);
  return <ViewerContext value={viewer}>{children}</ViewerContext>;
}
