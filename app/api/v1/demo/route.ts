import { z } from "zod";
import { serverRoute } from "@/server/api/route";
import { startDemo } from "@/server/demo/load-demo";
import { getRuntime } from "@/server/runtime/runtime";

export const POST = serverRoute(
  {
    summary: "Fill the demo project with generated traffic, and keep a trickle coming",
    role: "server_admin",
    response: z.object({
      project: z.string().describe("The demo project's slug: demo, unless another project has that"),
    }),
  },
  async () => ({ project: (await startDemo(getRuntime())).slug }),
);
