import { XMLParser, XMLValidator } from "fast-xml-parser";
import { RigError } from "../../../rig/model/errors.ts";
import { quote } from "../../../rig/model/wording.ts";

export const MAX_TWIML_BYTES = 64 * 1024;
/** Twilio would hand the call to something else at these, and never reach a later <Connect>. */
const DIVERTING = new Set(["Redirect", "Dial", "Enqueue", "Refer"]);

/** What a call is connected to. */
export type Noun = "Stream" | "ConversationRelay";
const PROTOCOLS: Record<Noun, string> = { Stream: "twilio", ConversationRelay: "conversation-relay" };

export interface TwimlStream {
  url: string;
  attributes: Record<string, string>;
  parameters: Record<string, string>;
  /** The distinct verbs ahead of the stream, such as Say. */
  skipped: string[];
}

interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Element[];
}

type Node = Record<string, unknown>;

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  ignoreDeclaration: true,
  ignorePiTags: true,
  trimValues: false,
  // Numeric character references are decoded only with this on.
  htmlEntities: true,
});

/** The two-way stream that Twilio would reach by taking the verbs in order. Throws a `RigError` if there is none. */
export function readTwiml(xml: string, noun: Noun = "Stream"): TwimlStream {
  const verbs = responseOf(xml, noun).children;
  const skipped = new Set<string>();
  for (const verb of verbs) {
    if (verb.name === "Connect") return { ...streamOf(verb, noun), skipped: [...skipped] };
    if (verb.name === "Reject" || verb.name === "Hangup") throw turnedDown(verb);
    if (DIVERTING.has(verb.name)) throw unusable(`has a <${verb.name}>, which the rig does not follow`, noun);
    skipped.add(verb.name);
  }
  if (verbs.some((verb) => verb.name === "Start" && child(verb, "Stream"))) {
    throw unusable("has only <Start><Stream>, over which the agent can listen and cannot speak", noun);
  }
  throw unusable(`has no <Connect><${noun}>`, noun);
}

function responseOf(xml: string, noun: Noun): Element {
  if (Buffer.byteLength(xml) > MAX_TWIML_BYTES) throw unusable(`is larger than ${MAX_TWIML_BYTES / 1024} KiB`, noun);
  // Entities that a document declares can grow it without bound.
  if (xml.includes("<!DOCTYPE")) throw unusable("has a DOCTYPE, so it is not TwiML", noun);
  const [root] = parse(xml.trim(), noun);
  if (root?.name !== "Response") throw unusable("has no <Response> at its root", noun);
  return root;
}

function parse(xml: string, noun: Noun): Element[] {
  if (XMLValidator.validate(xml) !== true) throw unusable("is not well-formed XML", noun);
  try {
    return elementsOf(parser.parse(xml));
  } catch {
    throw unusable("is nested too deeply, or is not XML that the rig can read", noun);
  }
}

function elementsOf(nodes: Node[]): Element[] {
  return nodes.flatMap(({ ":@": attributes = {}, "#text": _text, ...tag }) =>
    Object.entries(tag).map(([name, children]) => ({
      name,
      attributes: attributes as Element["attributes"],
      children: elementsOf(children as Node[]),
    })),
  );
}

function child(parent: Element, name: string): Element | undefined {
  return parent.children.find((element) => element.name === name);
}

function streamOf(connect: Element, noun: Noun): Omit<TwimlStream, "skipped"> {
  const stream = child(connect, noun);
  if (!stream) throw connectedElsewhere(connect.children[0]?.name ?? "nothing", noun);
  const { url = "" } = stream.attributes;
  if (!/^wss?:\/\//i.test(url) || !URL.canParse(url)) throw unusable(`has a <${noun}> with no ws or wss URL`, noun);
  const parameters = stream.children.flatMap(({ name, attributes }) =>
    name === "Parameter" && attributes.name ? [[attributes.name, attributes.value ?? ""]] : [],
  );
  return { url, attributes: stream.attributes, parameters: Object.fromEntries(parameters) };
}

function turnedDown({ name, attributes }: Element): RigError {
  return new RigError({
    code: "rejected",
    message: `The webhook turned the call down with <${name}${attributes.reason === "busy" ? ' reason="busy"' : ""}>.`,
    hint: "Look in the agent's log for the reason.",
  });
}

/** A sound agent of the other kind has broken nothing: the agent file names the wrong protocol. */
function connectedElsewhere(name: string, noun: Noun): RigError {
  const error = unusable(`connects to ${quote(name, 40)}, and not to a <${noun}>`, noun);
  if (name !== "Stream" && name !== "ConversationRelay") return error;
  const hint = `Call this agent with protocol: ${PROTOCOLS[name]}.`;
  return new RigError({ code: "unreachable", message: error.message, hint });
}

function unusable(fault: string, noun: Noun): RigError {
  const hint = `Answer with <Response><Connect><${noun} url="wss://…"/></Connect></Response>.`;
  return new RigError({ code: "protocol", message: `The webhook's answer ${fault}.`, hint });
}
