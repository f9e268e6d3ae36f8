import { z } from "zod";
import { MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE, type UploadReport } from "@/lib/import/report";
import { Importer } from "../../import/importer";
import { getRuntime } from "../../runtime/runtime";
import { ApiProblem } from "../problem";
import { apiRoute } from "../route";

const MAX_PROBLEMS_SHOWN = 5;

/** Each call reads on from where the last one stopped, and leaves the connection open for the answer. */
function bodyReader({ body }: Request): () => AsyncGenerator<Buffer> {
  const reader = body?.getReader();
  let size = 0;
  return async function* () {
    while (reader && size <= MAX_UPLOAD_BYTES) {
      const { value } = await reader.read();
      if (!value) return;
      size += value.length;
      yield Buffer.from(value.buffer, value.byteOffset, value.length);
    }
  };
}

/** An admin's, as are the keys that send spans and the retention that this may lift. */
export const importRoute = apiRoute(
  {
    summary: "Import a file of traces",
    role: "admin",
    query: z.object({ archive: z.stringbool().default(false) }),
    response: z.custom<UploadReport>(),
  },
  async ({ scope, query, request }) => {
    if (Number(request.headers.get("content-length")) > MAX_UPLOAD_BYTES)
      throw new ApiProblem(413, `The file ${UPLOAD_TOO_LARGE}.`);
    const importer = new Importer(getRuntime(), scope.project.slug, { isArchive: query.archive });
    const readBody = bodyReader(request);
    const firstProblems: UploadReport["firstProblems"] = [];
    try {
      await importer.read(readBody(), {
        maxBytes: MAX_UPLOAD_BYTES,
        onProblem: (problem) => void (firstProblems.length < MAX_PROBLEMS_SHOWN && firstProblems.push(problem)),
      });
    } catch (error) {
      // By name, since ingest is not of this bundle: a full disk, or a project that was deleted meanwhile.
      if (["UserError", "Refusal"].includes((error as Error).name)) throw new ApiProblem(409, (error as Error).message);
      throw error;
    } finally {
      // A browser shows no answer that comes while it is still sending.
      for await (const _ of readBody());
    }
    return { ...(await importer.finish()), firstProblems };
  },
);
