import path from "node:path";
import { pathToFileURL } from "node:url";
import { type PythonSetup, pythonInstall } from "@/lib/setup/python-frameworks";
import { ROOT } from "../support/command";
import { type Env, NEWEST_CLIENTS, shell } from "../support/shell";

const HERE = import.meta.dirname;

const PYTHON = process.env.PYTHON ?? "python3";

function folderFor(name: string): string {
  return path.join(ROOT, ".venv", NEWEST_CLIENTS ? `${name}-newest` : name);
}

function activated(folder: string): Env {
  return { VIRTUAL_ENV: folder, PATH: `${path.join(folder, "bin")}${path.delimiter}${process.env.PATH}` };
}

export const PINNED_PIP: Env = {
  PIP_CONSTRAINT: NEWEST_CLIENTS ? undefined : pathToFileURL(path.join(HERE, "constraints.txt")).href,
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
};

/** Makes a virtual environment, and gives the settings that activate it and hold pip to the pinned versions. */
export async function virtualEnvironment(folder: string): Promise<Env> {
  await shell('"$PYTHON" -m venv "$FOLDER"', ROOT, { PYTHON, FOLDER: folder });
  return { ...activated(folder), ...PINNED_PIP };
}

/** An environment with `requirements/<name>.txt` installed. Each has its own, since frameworks' pins clash. */
export async function environmentFor(name: string): Promise<Env> {
  const env = await virtualEnvironment(folderFor(name));
  const upgrade = NEWEST_CLIENTS ? "--upgrade --upgrade-strategy eager" : "";
  await shell(`pip install ${upgrade} -r requirements/${name}.txt`, HERE, env);
  return env;
}

let uvInstalled: Promise<Env> | undefined;

/** Frameworks bring up to a hundred packages each, which uv installs in a fraction of pip's time. */
async function uv(command: string, env: Env): Promise<string> {
  uvInstalled ??= environmentFor("uv");
  await uvInstalled;
  const settings = { UV: path.join(folderFor("uv"), "bin/uv"), UV_PYTHON_DOWNLOADS: "never", PYTHON };
  return shell(`"$UV" ${command}`, HERE, { ...settings, ...env });
}

/** The versions that a framework's tests install. `npm run record:frameworks -- --keep` renews them. */
export function pinsOf({ key }: PythonSetup): string {
  return path.join(HERE, "pins", `${key}.txt`);
}

/** An environment in which a set-up's own install command has run. */
export async function frameworkEnvironment(setup: PythonSetup): Promise<Env> {
  const folder = folderFor(setup.key);
  await uv('venv --allow-existing --python "$PYTHON" "$FOLDER"', { FOLDER: folder });
  const versions = NEWEST_CLIENTS ? "--upgrade" : '--constraints "$PINS"';
  await uv(`${pythonInstall(setup)} --exact ${versions}`, {
    ...activated(folder),
    PINS: path.relative(HERE, pinsOf(setup)),
  });
  return activated(folder);
}

/** An environment with the Python SDK, as it is in this checkout, and `requirements/<name>.txt`. */
export async function sdkEnvironment(name = "sdk"): Promise<Env> {
  const folder = folderFor(name);
  await uv('venv --allow-existing --python "$PYTHON" "$FOLDER"', { FOLDER: folder });
  const versions = NEWEST_CLIENTS ? "--upgrade" : "--constraints constraints.txt";
  await uv(`pip install --editable ../../sdk/python -r requirements/${name}.txt ${versions}`, activated(folder));
  return activated(folder);
}

/** An environment for a program that is none of our clients, so that their pins do not hold for it. */
export async function programEnvironment(name: string, folder = folderFor(name)): Promise<Env> {
  await uv('venv --allow-existing --python "$PYTHON" "$FOLDER"', { FOLDER: folder });
  await uv(`pip install -r requirements/${name}.txt`, activated(folder));
  return activated(folder);
}

/** As `name==version`, one to a line. */
export function installedVersions(environment: Env): Promise<string> {
  return uv("pip freeze 2>/dev/null", environment);
}
