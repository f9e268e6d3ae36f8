import { z } from "zod";
import { diskUse } from "@/db/projects/disk-use";
import { DISK_PARTS } from "@/lib/projects/disk-use";
import { serverRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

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
