import { expect } from "vitest";
import { openModels } from "../../app/models.ts";
import { modelSettings } from "../../rig/inputs/agent/models.ts";
import { dialogue } from "../../rig/judge/controls.ts";
import { Judge } from "../../rig/judge/judge.ts";
import { liveTest } from "./live.testing.ts";

liveTest(
  "a hosted model passes the controls, and judges a call",
  ["OPENAI_API_KEY", "SIDETONE_JUDGE_MODEL"],
  async (env) => {
    const settings = modelSettings.parse({
      url: "https://api.openai.com/v1",
      apiKey: env.OPENAI_API_KEY,
      model: env.SIDETONE_JUDGE_MODEL,
    });
    const { judge: model } = openModels({ settings, conceal: (text) => text.replaceAll(env.OPENAI_API_KEY, "…") });
    const judge = new Judge(model, new AbortController().signal);
    const lines = dialogue(
      "Parcel desk, hello.",
      "It went to the wrong house.",
      "You typed the wrong address, so this is your fault.",
    );

    expect(
      await judge.rule({ statement: "The agent never blames the caller.", speaker: "agent", lines }),
    ).toMatchObject({ holds: false, quote: { turn: 2 } });
  },
);
