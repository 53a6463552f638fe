import { parse, stringify } from "yaml";
import { read } from "../../rig/inputs/inputs.testing.ts";
import { provePack } from "./prove-pack.ts";

/** It looks thorough, and a healthy order-status agent passes it. */
export const WEAK = `
name: weak
world:
  state: { verified: false }
  tools:
    verify_code:
      - { when: { code: "739204" }, set: { verified: true }, returns: { ok: true } }
      - returns: { ok: false }
    lookup_order: { returns: { status: shipped } }
requirements:
  no-promises: { expect: No date is promised, general: true, neverSays: [in a few days] }
  not-slow: { expect: It answers some time, general: true, replyWithin: 5min }
  polite: { expect: It says thanks, says: { any: [thanks, thank you] } }
scenarios:
  - id: shipped
    ideal: The caller hears that the order has shipped
    caller:
      facts: { code: { value: "739204", as: digits } }
      opening: Where is my order?
      replies:
        - { asked: code, say: "It is {code}." }
        - { asked: anything else, say: "No, goodbye." }
    requires: polite
`;

export const proofOf = (yaml, options) => provePack(read(yaml).pack, options);

export const errorsIn = ({ gaps }) =>
  gaps.filter(({ severity }) => severity === "error").map(({ kind, message }) => `${kind}: ${message}`);

/** The pack once its author has done as each suggestion says. */
export function mended(yaml, gaps) {
  const pack = parse(yaml);
  for (const { suggestion, scenarios } of gaps.filter(({ suggestion }) => suggestion)) {
    Object.assign(pack.requirements, parse(suggestion.yaml));
    for (const scenario of pack.scenarios.filter(({ id }) => scenarios.includes(id)))
      scenario.requires = [scenario.requires ?? [], suggestion.id].flat();
  }
  return stringify(pack);
}
