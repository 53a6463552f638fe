import { expect, test } from "vitest";
import { main } from "./main.ts";

test.each([
  ["--listen x:y", "--listen needs a port"],
  ["--transport sctp", "Give udp, tcp or tls"],
  ["--transport TLS", "Give --cert and --key"],
  ["--cert a.pem", "Give both cert and key"],
  ["--ports 5", "--ports cannot be used"],
  ["--public-address example.com", "--public-address cannot be used"],
  ["--register 1001", "not a SIP URI"],
  ["--username 1001", "SIDETONE_SIP_PASSWORD"],
])("answer %s is bad input, and says the cure", async (flags, words) => {
  let said = "";
  const output = { write: (text) => (said += text) };
  const args = ["answer", ...flags.split(" ")];

  expect(await main({ args, env: {}, stdout: output, stderr: output, signal: AbortSignal.abort() })).toBe(2);
  expect(said).toContain(words);
});
