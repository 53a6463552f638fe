import { expect } from "vitest";
import { chatAgent } from "./chat-agent.testing.ts";
import { project } from "./sidetone.testing.ts";

export const TOKEN = "0123456789abcdef0123456789abcdef";
export const HOSTILE = '<img src="x" onerror="document.title = 1">';

const PACK = `name: orders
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

export const eventually = (read, timeout = 60_000) => expect.poll(read, { timeout });

/** The service with a token, and the way to ask its API. */
export async function serving(project, flags = []) {
  const service = project.start(["serve", "--port", "0", ...flags], { SIDETONE_TOKEN: TOKEN });
  await eventually(() => service.output.stdout).toContain("Ctrl-C");
  const url = new URL(service.output.stdout.match(/http:\S+/)[0]);
  const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" };
  const api = async (path, sent) =>
    (
      await fetch(`${url}api/v1${path}`, { headers, ...(sent && { method: "POST", body: JSON.stringify(sent) }) })
    ).json();
  return { ...service, url, api };
}

/** A stored run's status, and the scenarios that passed in it. */
export async function keptOf({ sidetone, read }, runId) {
  await sidetone(["runs", "show", runId, "--json", "kept.json"]);
  const { run, calls } = JSON.parse(read("kept.json"));
  return [run.status, ...calls.filter(({ verdict }) => verdict === "passed").map(({ scenario }) => scenario)];
}
