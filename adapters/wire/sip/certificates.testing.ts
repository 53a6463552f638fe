import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Paths of PEM files: an authority, and what it signed. The server is 127.0.0.1, localhost and sidetone.test. */
export function makeCertificates(folder) {
  const make = (name, ...more) => {
    const files = { cert: join(folder, `${name}.pem`), key: join(folder, `${name}-key.pem`) };
    const kind = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" ");
    const args = [...kind, "-subj", `/CN=${name}`, "-out", files.cert, "-keyout", files.key, ...more];
    execFileSync("openssl", args, { stdio: "pipe" });
    return files;
  };
  const authority = make("authority");
  const signed = ["-CA", authority.cert, "-CAkey", authority.key, "-addext", "basicConstraints=CA:FALSE"];
  const names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost,DNS:sidetone.test"];
  return { ca: authority.cert, server: make("server", ...signed, ...names), client: make("client", ...signed) };
}
