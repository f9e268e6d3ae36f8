import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";

export interface Certificate {
  certFile: string;
  keyFile: string;
  cert: Buffer;
  key: Buffer;
}

/** Self-signed, so it is its own authority. `names` are written as in `DNS:localhost` or `IP:127.0.0.1`. */
export function makeCertificate(folder: string, label: string, names: string[]): Certificate {
  const [certFile, keyFile] = [path.join(folder, `${label}.pem`), path.join(folder, `${label}.key`)];
  const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${label} -addext subjectAltName=${names.join()}`;
  execFileSync("openssl", [...request.split(" "), "-out", certFile, "-keyout", keyFile], { stdio: "pipe" });
  return { certFile, keyFile, cert: readFileSync(certFile), key: readFileSync(keyFile) };
}
