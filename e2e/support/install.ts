import { spawnSync } from "node:child_process";

export const IS_ROOT = process.getuid?.() === 0;

export function aptInstall(name: string): string {
  return `apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ${name}`;
}

interface Program {
  find(): string | undefined;
  /** Shell commands that install it, the preferred one first. */
  ways: string[];
  cwd?: string;
  whenMissing: string;
  whenFailed: string;
}

/** Tries each way until the program is found, and fails the process if none works. */
export function install({ find, ways, cwd, whenMissing, whenFailed }: Program): void {
  for (const command of ways) {
    if (find()) return;
    console.log(`${whenMissing} Running: ${command}`);
    spawnSync(command, { shell: true, stdio: "inherit", cwd });
  }
  if (find()) return;
  console.error(whenFailed);
  process.exit(1);
}
