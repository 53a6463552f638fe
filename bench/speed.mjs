// `npm run bench`: measures speed and scale against their targets. Arguments name the parts to run.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { openSpeech } from "../dist/app/speech.js";
import { installPeers } from "../scripts/install-peers.mjs";
import { withLoopbackOnly } from "../scripts/tools.mjs";

const USUAL = ["start-up", "text", "run-memory", "sip", "webrtc", "call-memory", "full-check"];
/** Takes an hour, so it runs only by name. */
const PARTS = [...USUAL, "one-at-a-time"];
const ISOLATED = "--isolated";

const names = process.argv.slice(2).filter((name) => name !== ISOLATED);
const unknown = names.find((name) => !PARTS.includes(name));
if (unknown) {
  console.error(`No part is called ${unknown}. Choose from: ${PARTS.join(", ")}.`);
  process.exit(2);
}

if (process.argv.includes(ISOLATED)) {
  for (const name of names.length > 0 ? names : USUAL) {
    const { measure } = await import(`./speed/${name}.mjs`);
    for (const { what, target, reached, met } of await measure()) {
      console.log(`${met ? "✓" : "✗"} ${what}\n    target   ${target}\n    reached  ${reached}`);
      if (!met) process.exitCode = 1;
    }
  }
} else {
  // Nothing can be fetched from inside the namespace.
  installPeers(["sip-tester", "baresip-core", "asterisk-core-sounds-en-wav", "iproute2", "tcpdump"]);
  const speech = openSpeech();
  await speech.prepare().finally(() => speech.close());
  const [command, ...args] = withLoopbackOnly([process.execPath, fileURLToPath(import.meta.url), ISOLATED, ...names]);
  process.exitCode = spawnSync(command, args, { stdio: "inherit" }).status ?? 1;
}
