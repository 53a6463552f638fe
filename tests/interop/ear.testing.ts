// What a page really sends to the speakers. In results.testing.ts the caller is a tone of 300 Hz and the agent of 500.

/** Runs in the page, before its own script. It notes the pitch, and the peak in each ear, of every block that has sound. */
export function listenIn() {
  const { connect } = AudioNode.prototype;
  const { play } = HTMLMediaElement.prototype;
  window.blocks = [];
  HTMLMediaElement.prototype.play = function () {
    this.onpause = () => (window.hasStopped = true);
    return play.call(this);
  };
  AudioNode.prototype.connect = function (to, ...rest) {
    if (to instanceof AudioDestinationNode) {
      const ear = this.context.createScriptProcessor(4096, 2, 1);
      ear.onaudioprocess = ({ inputBuffer }) => {
        const ears = [0, 1].map((side) => inputBuffer.getChannelData(side));
        const [left, right] = ears.map((levels) => Math.max(...levels));
        const louder = ears[left > right ? 0 : 1];
        const rises = louder.filter((level, at) => level > 0 && louder[at - 1] <= 0).length;
        if (left + right > 0.01) window.blocks.push({ left, right, hertz: rises / inputBuffer.duration });
      };
      connect.call(connect.call(this, ear), to);
    }
    return connect.call(this, to, ...rest);
  };
}

/** Does something that plays a span, and gives the typical block of it once it has stopped. Undefined if it was silent. */
export async function hear(page, act) {
  await page.evaluate("window.blocks = []; window.hasStopped = false");
  await act();
  await page.waitForFunction(() => window.hasStopped);
  await page.getByRole("button", { name: "Pause" }).waitFor({ state: "detached" });
  const blocks = await page.evaluate("window.blocks");
  const median = (key) => blocks.map((block) => block[key]).sort((a, b) => a - b)[blocks.length >> 1];
  // The end of what was played before may still be on its way out.
  if (blocks.length < 4) return undefined;
  return { hertz: Math.round(median("hertz") / 50) * 50, left: median("left"), right: median("right") };
}

export const waitForTurn = (page, index) =>
  page.locator(".turn[aria-current=true]", { hasText: new RegExp(`turn ${index}(\\D|$)`) }).waitFor();
export const waitForTime = (page, time) => page.getByRole("timer").getByText(time).waitFor();
