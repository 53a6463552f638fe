import { expect } from "vitest";
import { chatAgent } from "./chat-agent.testing.ts";
import { project } from "./sidetone.testing.ts";

export const HOSTILE = '<img src="x" onerror="document.title = 1">';

export const PACK = `name: orders
requirements:
  answers: { expect: The status is given, general: true, says: shipped }
scenarios:
  - { id: first, situation: '${HOSTILE}', caller: { script: Where is it? } }
  - { id: second, situation: The agent never answers, caller: { script: Take your time. } }
  - { id: third, situation: A late parcel, caller: { script: Is it late? } }
`;

/** A project of one call at a time. While `agent.stalls`, the second call stays live until the run is stopped. */
export async function stallingProject(more = "") {
  const agent = { stalls: true, stalled: 0 };
  const text = await chatAgent((said) => {
    if (!agent.stalls || !said.includes("Take your time.")) return { text: "It has shipped." };
    agent.stalled++;
    return new Promise(() => {});
  });
  const files = {
    "pack.yaml": PACK,
    "agent.yaml": { name: "shop", channels: { text } },
    "sidetone.yaml": `agents: agent.yaml\npacks: pack.yaml\nconcurrency: 1\n${more}`,
  };
  return { agent, ...project(files) };
}

export const eventually = (read) => expect.poll(read, { timeout: 60_000 });

/** A stored run's status, and the scenarios that passed in it. */
export async function keptOf({ sidetone, read }, runId) {
  await sidetone(["runs", "show", runId, "--json", "kept.json"]);
  const { run, calls } = JSON.parse(read("kept.json"));
  return [run.status, ...calls.filter(({ verdict }) => verdict === "passed").map(({ scenario }) => scenario)];
}
