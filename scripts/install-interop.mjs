// Installs whichever outside peers are missing, or exits with what to do.
import { installActionlint } from "../tests/interop/actionlint/install.mjs";
import { installLlama } from "../tests/interop/llama/install.mjs";
import { installPipecat } from "../tests/interop/pipecat/install.mjs";
import { installCompose, installValkey } from "../tests/interop/valkey/install.mjs";
import { installPeers } from "./install-peers.mjs";
import { installMediasoupWorker } from "./mediasoup-worker.mjs";

try {
  installPeers();
  await installPipecat();
  installLlama();
  installActionlint();
  installValkey();
  installCompose();
  await installMediasoupWorker();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
