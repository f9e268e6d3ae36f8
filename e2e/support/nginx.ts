import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Certificate } from "./certificate";

const GUIDE = path.resolve(import.meta.dirname, "../../docs/guides/production.md");

export function findNginx(): string | undefined {
  return ["nginx", "/usr/sbin/nginx"].find((program) => spawnSync(program, ["-v"]).status === 0);
}

interface Ports {
  tls: number;
  http: number;
  grpc: number;
}

/** nginx on loopback, with the server block of the production guide and only its ports and files changed. */
export async function startNginx(
  folder: string,
  ports: Ports,
  { certFile, keyFile }: Certificate,
): Promise<AsyncDisposable> {
  const program = findNginx();
  if (!program) throw new Error("No nginx found. Run `npm run test:e2e`, or install it.");
  const [, documented = ""] = /```nginx\n([^`]+)```/.exec(await readFile(GUIDE, "utf8")) ?? [];
  const block = documented
    .replace("listen 443 ", `listen 127.0.0.1:${ports.tls} `)
    .replace(":4318;", `:${ports.http};`)
    .replace(":4317;", `:${ports.grpc};`)
    .replace("/etc/ssl/lastword.pem", certFile)
    .replace("/etc/ssl/lastword.key", keyFile);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const config = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${temporary.join(" ")} ${block} }`;
  await writeFile(path.join(folder, "nginx.conf"), config);

  const nginx = spawn(program, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  const exited = once(nginx, "exit");
  // It writes its pid once it listens.
  while (!(await readFile(path.join(folder, "nginx.pid")).catch(() => null))) {
    if (nginx.exitCode !== null) throw new Error("nginx did not start.");
    await setTimeout(50);
  }
  return {
    async [Symbol.asyncDispose]() {
      nginx.kill();
      await exited;
    },
  };
}
