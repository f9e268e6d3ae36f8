import { z } from "zod";
import { diskUse } from "@/db/queries/disk-use";
import { serverRoute } from "@/lib/server/api/route";
import { getRuntime } from "@/lib/server/runtime";
import { DISK_PARTS } from "@/lib/traces/disk-use";

export const GET = serverRoute(
  {
    summary: "Get the disk space that the data takes",
    role: "server_admin",
    response: z.object({
      bytes: z.int().describe("All tables with their indexes, without the write-ahead log"),
      parts: z.record(z.enum(DISK_PARTS), z.int()),
      projects: z.array(
        z.object({
          slug: z.string(),
          name: z.string(),
          traces: z.int(),
          estimated_bytes: z.int().describe("Its share, by number of traces"),
        }),
      ),
    }),
  },
  () => diskUse(getRuntime().db),
);
