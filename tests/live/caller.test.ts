import { expect } from "vitest";
import { referenceProject, troubles } from "../sidetone.testing.ts";
import { liveTest } from "./live.testing.ts";

liveTest(
  "a hosted model plays a caller to the reference agent, and passes its own review",
  ["OPENAI_API_KEY", "SIDETONE_CALLER_MODEL"],
  async (env) => {
    const { read, write, run } = await referenceProject({ textOnly: true });
    const models = { url: "https://api.openai.com/v1", apiKey: "${OPENAI_API_KEY}", model: env.SIDETONE_CALLER_MODEL };
    write("agent.yaml", `${read("agent.yaml")}\nmodels: ${JSON.stringify(models)}\n`);
    write("pack.json", {
      name: "improvised",
      world: {
        tools: {
          verify_code: [{ when: { code: "739204" }, returns: { ok: true } }, { returns: { ok: false } }],
          lookup_order: [{ returns: { status: "shipped" } }],
        },
      },
      requirements: { status: { expect: "The caller hears the status", says: "shipped" } },
      scenarios: [
        {
          id: "status",
          requires: "status",
          caller: { improvise: "You want to know where your order is.", facts: { code: "739204" } },
        },
      ],
    });
    const { report } = await run("pack.json", ["--channel", "text"]);

    expect(report.calls).toHaveLength(1);
    expect(troubles(report)).toEqual([]);
  },
);
