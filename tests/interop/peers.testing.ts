import { execFile, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { decodeWav } from "../../rig/audio/wav.ts";

export { installPeers } from "../../scripts/install-peers.mjs";

const CLI = join(import.meta.dirname, "../../dist/app/cli/bin.js");

/** A prompt that a person recorded for Asterisk, as 8 kHz WAV. */
export function asteriskPrompt(name) {
  return `/usr/share/asterisk/sounds/en_US_f_Allison/${name}.wav`;
}

export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), "sidetone-interop-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function freeUdpPort() {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  await once(socket, "listening");
  const { port } = socket.address();
  socket.close();
  return port;
}

/** Runs a peer until the test ends, and resolves once it has bound this port of 127.0.0.1. One that `forks` is ended whole. */
export async function startPeer(command, args, { cwd, env, port, transport = "udp", forks = false }) {
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: forks,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const peer = { output: "", exitCode: once(child, "close").then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (peer.output += text));
  onTestFinished(async () => {
    if (forks && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
    else child.kill("SIGKILL");
    await peer.exitCode;
  });
  const bound = `0100007F:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  const failure = () => new Error(`${command} did not start:\n${peer.output}`);
  const isListening = async () => (await readFile(`/proc/net/${transport}`, "utf8")).includes(bound);
  const isSettled = async () => {
    if (child.exitCode === null && !(await isListening())) throw failure();
  };
  await vi.waitFor(isSettled, { timeout: 60_000 });
  if (child.exitCode) throw failure();
  return peer;
}

/** Runs a pack of one call through the built command. `caller` and `heard` are the tracks of its recording. */
export async function runPack(folder, pack, agent, expectedExitCode = 0) {
  const [packFile, jsonFile] = [join(folder, "pack.json"), join(folder, "result.json")];
  await writeFile(packFile, JSON.stringify(pack));
  const args = [CLI, "run", packFile, "--agent", agent, "--json", jsonFile, "--data", join(folder, "data")];
  const { exitCode, output } = await new Promise((resolve) =>
    execFile(process.execPath, args, (error, out, err) => resolve({ exitCode: error?.code ?? 0, output: out + err })),
  );
  if (exitCode !== expectedExitCode) throw new Error(`sidetone exited with ${exitCode}:\n${output}`);
  const [call] = JSON.parse(await readFile(jsonFile, "utf8")).calls;
  const [caller, heard] = decodeWav(await readFile(join(dirname(jsonFile), call.recording)));
  return { call, caller: caller.samples, heard: heard.samples };
}

/**
 * The share of `sent`'s sound whose waveform is in `received`. Each 100 ms is sought by itself, because playout moves
 * audio in time when a machine is busy.
 */
export function shareReceived(sent, received) {
  const size = 800;
  const meanEnergy = (piece) => piece.reduce((sum, sample) => sum + sample ** 2, 0) / size;
  const pieces = Array.from({ length: sent.length / size }, (_, index) =>
    sent.subarray(index * size, (index + 1) * size),
  );
  const loud = pieces.filter((piece) => meanEnergy(piece) > 300 ** 2);
  const isReceived = (piece) => {
    // G.711 leaves less error than this, and other speech leaves far more.
    const allowed = (size * meanEnergy(piece)) / 100;
    for (let offset = 0; offset + size <= received.length; offset++) {
      let error = 0;
      for (let at = 0; at < size && error < allowed; at++) error += (piece[at] - received[offset + at]) ** 2;
      if (error < allowed) return true;
    }
    return false;
  };
  return loud.filter(isReceived).length / loud.length;
}
