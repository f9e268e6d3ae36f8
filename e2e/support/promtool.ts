import { spawnSync } from "node:child_process";
import path from "node:path";

/** Debian's package would start a Prometheus server, so it is only unpacked, to here. */
const UNPACKED = path.resolve("node_modules/.cache/promtool");

/** Debian 13 has a package for it alone. */
export const UNPACK_PROMTOOL = `mkdir -p "${UNPACKED}" && cd "${UNPACKED}" && (apt-get download -qq promtool 2>/dev/null || apt-get download -qq prometheus) && dpkg-deb -x *.deb . && rm *.deb`;

export function findPromtool(): string | undefined {
  return ["promtool", `${UNPACKED}/usr/bin/promtool`].find((program) => spawnSync(program, ["--version"]).status === 0);
}

export function promtool(args: string[], input?: string): { status: number | null; output: string } {
  const program = findPromtool();
  if (!program) throw new Error("No promtool found. Run `npm run test:e2e`, or install it.");
  const { status, stdout, stderr } = spawnSync(program, args, { input, encoding: "utf8" });
  return { status, output: stdout + stderr };
}
