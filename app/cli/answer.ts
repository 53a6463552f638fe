import { once } from "node:events";
import { hostname } from "node:os";
import { z } from "zod";
import { type IncomingSipCall, listenForSip } from "../../adapters/channels/sip/answer.ts";
import { checkAccount, listenShape } from "../../adapters/channels/sip/settings.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { hostPort } from "../../adapters/wire/sip/network.ts";
import { Screen } from "../../reports/terminal/screen.ts";
import { hostAndPort } from "../../rig/inputs/agent/address.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import { duration, list } from "../../rig/model/wording.ts";
import { scriptAt } from "../../rig/route/script.ts";
import { answerAsFarEnd, type FarEndCall } from "../../simulators/far-end/far-end.ts";
import { appearance, EXIT, type Host, shellWord } from "./host.ts";

/** A flag would show the password to every user of the machine. */
const PASSWORD_VARIABLE = "SIDETONE_SIP_PASSWORD";
const MAX_CALLS = 50;
const WIRE_RATES = [8000, 16_000];
/** Less than this does not move a figure by more than the rig's own error. */
const LATE_MS = 20;

type Flags = { listen: string } & Partial<
  Record<"transport" | "cert" | "key" | "ca" | "publicAddress" | "ports" | "register" | "username" | "proxy", string>
>;

const settingsSchema = z.strictObject(listenShape).superRefine(checkAccount);

export async function answer(flags: Flags, host: Host): Promise<number> {
  const { stdout, stderr, signal } = host;
  const settings = settingsOf(flags, host.env);
  // Loading the speech in mid-call would stall the others.
  for (const sampleRate of WIRE_RATES) scriptAt(sampleRate);

  const calls = new Set<Promise<void>>();
  const log = ({ from }: IncomingSipCall, what: string) => {
    const screen = new Screen(appearance(stdout, host.env));
    screen.line(
      ["quiet", `${new Date().toISOString().slice(0, 19)}Z  `],
      `${from?.slice(0, 64) ?? "unknown"}  ${what}`,
    );
    stdout.write(screen.toString());
  };
  const listener = await listenForSip({ ...settings, clock, signal }, (call) => {
    if (calls.size >= MAX_CALLS) {
      call.reject();
      return log(call, `turned down: ${MAX_CALLS} calls are up`);
    }
    const held: Promise<void> = call
      .answer()
      .then((wire) => answerAsFarEnd(wire, clock))
      .then(summaryOf, (error) => `not answered: ${messageOf(error)}`)
      .then((what) => log(call, what))
      .finally(() => calls.delete(held));
    calls.add(held);
  });

  const { transport = "udp" } = settings;
  const name = settings.publicAddress ?? (/^[0.:]+$/.test(settings.host) ? hostname() : settings.host);
  const where = hostPort({ host: name, port: listener.port });
  const uri = `sip:test@${where}${transport === "udp" ? "" : `;transport=${transport}`}`;
  stderr.write(`Answering at ${uri}${settings.register ? ", and registered" : ""}, until Ctrl-C.\n`);
  stderr.write(`Send the route here, and measure it by dialling its near end:\n`);
  stderr.write(`  sidetone run route --agent ${shellWord(settings.register ?? uri)}\n`);
  if (!signal.aborted) await once(signal, "abort");
  await listener.close();
  await Promise.all(calls);
  return EXIT.passed;
}

function settingsOf({ listen, cert, key, ca, ...flags }: Flags, env: Host["env"]) {
  const address = hostAndPort(listen);
  if (!address)
    throw new RigError({
      code: "bad-input",
      message: "--listen needs a port.",
      hint: "Write host:port, such as 10.0.0.5:5080, or only the port.",
    });
  if (flags.transport?.toLowerCase() === "tls" && !cert) {
    throw new RigError({ code: "bad-input", message: "TLS needs a certificate.", hint: "Give --cert and --key." });
  }
  const tls = cert || key || ca ? { cert, key, ca } : undefined;
  const password = (flags.register && env[PASSWORD_VARIABLE]) || undefined;
  if (flags.username && !password) {
    const hint = `Give --register too, and put the password in ${PASSWORD_VARIABLE}.`;
    throw new RigError({ code: "bad-input", message: "--username needs an account and its password.", hint });
  }
  const { data, error } = settingsSchema.safeParse({ ...flags, tls, password });
  if (data) return { ...data, ...address };
  const [issue] = error.issues;
  const flag = String(issue?.path.at(-1)).replace(/[A-Z]/g, "-$&").toLowerCase().replace("tls", "cert");
  throw new RigError({
    code: "bad-input",
    message: `--${flag} cannot be used.`,
    hint: flag === "transport" ? "Give udp, tcp or tls." : issue?.message,
  });
}

function summaryOf({ lengthMs, levelsDb, keys, maxLateMs }: FarEndCall): string {
  const speech = levelsDb.length > 0 ? `speech at ${list(levelsDb.map((db) => db.toFixed(1)))} dBFS` : "no speech";
  const late =
    maxLateMs < LATE_MS ? [] : [`this end ran ${duration(maxLateMs)} late, which the caller will blame on the route`];
  return [duration(lengthMs), speech, keys ? `keys ${keys}` : "no keys", ...late].join("; ");
}
