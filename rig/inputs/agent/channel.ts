import { z } from "zod";
import { type ChannelSpec, RUNGS, type Rung } from "../../model/agent.ts";
import { list, quote } from "../../model/wording.ts";
import type { Protocol } from "../../ports/channel.ts";
import { type Fault, fold, nearest, type Problem, suggest } from "../problems.ts";
import { parseAt } from "../schema/issues.ts";
import { respelled } from "../schema/shapes.ts";
import type { Source } from "../yaml/source.ts";
import { isMap, type TreeMap, textOf, valueAt } from "../yaml/tree.ts";
import { isLocal, isSipUri, maskAddress, suggestedBy } from "./address.ts";
import { readSettings } from "./read-settings.ts";
import { CHANNELS_CURE, routeKeys } from "./schema.ts";
import { defaultOf, outlineOf } from "./settings.ts";
import { type Environment, expand } from "./variables.ts";

const route = z.object(routeKeys);
/** The keys beside its address that lead a channel's calls to a host. A phone number is never this machine. */
const HOP_KEYS = ["uri", "proxy", "register", "redirectHosts", "publicAddress", "number", "mint.url"];

type Route = { rung: Rung; protocol: Protocol };
type Misroute = Fault & { key?: string };

export interface ChannelReading {
  /** Present unless the channel's rung or protocol is unknown. */
  channel?: ChannelSpec;
  problems: Problem[];
}

/** A value with an unset variable is not judged here: whether that matters depends on the selection. */
export function readChannel(name: string, source: Source, protocols: Protocol[], env: Environment): ChannelReading {
  const path = ["channels", name];
  const tree = valueAt(source.tree, path);
  if (!isMap(tree)) {
    return { problems: [source.at(path, { cause: `The channel ${quote(name)} has no keys.`, cure: CHANNELS_CURE })] };
  }
  const { rung, protocol, ...written } = respelled(tree, Object.keys(routeKeys));
  const asked = parseAt(source, path, route, { rung, protocol });
  if (!asked.value) return asked;
  const chosen = routeOf(name, asked.value, addressIn(written, protocols, env), protocols);
  if ("cause" in chosen) return { problems: [source.at(chosen.key ? [...path, chosen.key] : path, chosen)] };

  const { settings, problems } = readSettings(source, path, written, chosen.protocol, env, Object.keys(routeKeys));
  const { addressKey } = chosen.protocol;
  const address = textOf(settings[addressKey]) ?? defaultOf(outlineOf(chosen.protocol), addressKey);
  const summary = { name, rung: chosen.rung, protocol: chosen.protocol.name, address: maskAddress(address) };
  const hops = HOP_KEYS.flatMap((key) => valueAt(settings as TreeMap, key.split(".")) ?? []).map((hop) =>
    expand(String(hop), env),
  );
  const local =
    isLocal(expand(address, env)) && hops.every((hop) => isLocal(/^sips?:|:\/\//i.test(hop) ? hop : `sip:${hop}`));
  return { channel: { ...summary, local, settings }, problems };
}

function addressIn(written: TreeMap, protocols: Protocol[], env: Environment): string {
  return expand(protocols.flatMap(({ addressKey }) => textOf(valueAt(written, [addressKey])) ?? [])[0] ?? "", env);
}

function routeOf(name: string, asked: z.output<typeof route>, address: string, all: Protocol[]): Route | Misroute {
  const names = all.map((one) => one.name);
  const protocol = all.find((one) => fold(one.name) === fold(asked.protocol ?? ""));
  if (asked.protocol && !protocol) {
    return {
      key: "protocol",
      cause: `${quote(asked.protocol)} is not a protocol.`,
      cure: suggest(asked.protocol, names),
    };
  }
  const namesake = RUNGS.find((one) => one === name.toLowerCase());
  if (namesake && asked.rung && asked.rung !== namesake) {
    const cause = `A channel named ${name} is on the ${namesake} rung.`;
    return { key: "rung", cause, cure: "Remove rung, or give the channel another name." };
  }
  const onlyRung = protocol?.rungs.length === 1 ? protocol.rungs[0] : undefined;
  const rung = namesake ?? asked.rung ?? onlyRung ?? (isSipUri(address) ? "sip" : undefined);
  if (!rung) {
    const near = nearest(name, RUNGS);
    const isPhone = /^(?:tel:|\+?\d+$|[^/]+@)/i.test(address);
    const cure = isPhone
      ? "Write its address as a SIP URI, such as sip:+15550100@trunk.example.com."
      : `Add rung: ${list(protocol?.rungs ?? RUNGS, "or")}.`;
    return {
      cause: `The channel ${quote(name)} has no rung.`,
      cure: near ? `Did you mean ${quote(near)}? ${cure}` : cure,
    };
  }
  const serving = all.filter((one) => one.rungs.includes(rung));
  const chosen = protocol ?? likeliest(serving, address);
  if (chosen && serving.includes(chosen)) return { rung, protocol: chosen };
  const cause = `${chosen ? `The protocol ${chosen.name} does not serve` : "No protocol serves"} the ${rung} rung.`;
  const others = serving.map((one) => one.name);
  return { key: "protocol", cause, cure: suggest("", others, "Use another rung.") };
}

function likeliest(serving: Protocol[], address: string): Protocol | undefined {
  const takesAddress = ({ settings, addressKey }: Protocol) =>
    !settings.safeParse({ [addressKey]: address }).error?.issues.some((issue) => issue.path[0] === addressKey);
  const suggested = suggestedBy(address)?.protocol;
  return serving.find((one) => one.name === suggested) ?? serving.find(takesAddress) ?? serving[0];
}
