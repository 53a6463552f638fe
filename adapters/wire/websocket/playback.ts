import type { Json } from "../../../rig/model/values.ts";
import type { Link } from "./link.ts";

export const MAX_WAITING_MARKS = 10_000;
export const MAX_MARK_NAME_CHARS = 1000;

/** Takes the name in each of the agent's marks, and echoes it once the audio ahead of it has been played. */
export function markEchoer(link: Link, echo: (name: string) => void): (name: Json | undefined) => void {
  let waiting = 0;
  return (name) => {
    if (typeof name !== "string" || name === "") {
      link.remark("A mark with no name was ignored, and will not be echoed.");
    } else if (name.length > MAX_MARK_NAME_CHARS) {
      link.end({ how: "protocol", detail: `The agent named a mark with more than ${MAX_MARK_NAME_CHARS} characters.` });
    } else if (++waiting > MAX_WAITING_MARKS) {
      link.end({ how: "protocol", detail: `The agent has more than ${MAX_WAITING_MARKS} marks waiting.` });
    } else {
      const reached = () => {
        waiting--;
        echo(name);
      };
      link.post({ type: "mark", reached });
    }
  };
}

/** The header is played all the same, as a carrier would play it. */
export function remarkOnWavHeader(link: Link, audio: Buffer): void {
  if (audio.toString("latin1", 0, 4) === "RIFF" && audio.toString("latin1", 8, 12) === "WAVE") {
    link.remark("The audio holds a WAV header, which plays as a click. Send the samples alone.");
  }
}
