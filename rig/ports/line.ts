import type { LineSpec } from "../model/line.ts";

/** What lies between the caller's mouth and the wire. */
export interface Line {
  /** How far it delays what the caller sends, at present. */
  readonly delayMs: number;
  /** Sends one frame of the caller's, and returns what the agent will hear at that time. A key needs packets. */
  send(frame: Int16Array, index: number, keyIsDown?: boolean): Int16Array;
  /** Takes the next samples that reached the caller's ear, which an echo sends back. They lag `send` by up to 140 ms. */
  hear(samples: Int16Array): void;
  change(spec: LineSpec): void;
  /** Drops what is still on its way. */
  close(): void;
}
