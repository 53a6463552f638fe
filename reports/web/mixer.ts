export type Side = "caller" | "agent";
/** In the order of a recording's channels. */
export const SIDES: Side[] = ["caller", "agent"];

/** How much of each side goes to the other ear, so that one earphone is enough. */
const CROSSFEED = 0.3;

let sharedContext: AudioContext | undefined;

/** Takes an element's sound to the speakers: the caller to the left and the agent to the right. */
export class Mixer {
  readonly #context = (sharedContext ??= new AudioContext());
  readonly #sides = { caller: new GainNode(this.#context), agent: new GainNode(this.#context) };
  readonly #gate = new GainNode(this.#context);

  constructor(element: HTMLMediaElement) {
    const context = this.#context;
    const splitter = new ChannelSplitterNode(context, { numberOfOutputs: 2 });
    const ears = new ChannelMergerNode(context, { numberOfInputs: 2 });
    context.createMediaElementSource(element).connect(splitter);
    for (const [channel, side] of SIDES.entries()) {
      const level = splitter.connect(this.#sides[side], channel);
      level.connect(new GainNode(context, { gain: 1 - CROSSFEED })).connect(ears, 0, channel);
      level.connect(new GainNode(context, { gain: CROSSFEED })).connect(ears, 0, 1 - channel);
    }
    ears.connect(this.#gate).connect(context.destination);
  }

  mute(muted: Record<Side, boolean>): void {
    for (const side of SIDES) this.#sides[side].gain.value = muted[side] ? 0 : 1;
  }

  /** Lets sound through for this long. The audio clock shuts it off, so a busy page lets none of the next turn out. */
  openFor(ms: number): void {
    const { currentTime } = this.#context;
    void this.#context.resume();
    this.#gate.gain.cancelScheduledValues(0).setValueAtTime(1, currentTime);
    if (ms < Infinity) this.#gate.gain.setValueAtTime(0, currentTime + ms / 1000);
  }

  close(): void {
    this.#gate.disconnect();
  }
}
