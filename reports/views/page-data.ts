import type { CallView } from "./call-view.ts";
import type { GateView } from "./gate.ts";
import type { RunReviews } from "./run-reviews.ts";
import type { RunView } from "./run-view.ts";
import type { Waveform } from "./waveform.ts";

export interface PageRecording extends Waveform {
  /** Present when the page holds the audio: the caller, heard and perhaps sent tracks, end to end, in deflated μ-law. */
  embedded?: { sampleRate: number; tracks: number };
}

/** All that the HTML report shows. Its audio is apart, so that opening the page never parses it. */
export interface PageData {
  run: RunView;
  /** Present when the run is part of a qualification. */
  gate?: GateView;
  reviews?: RunReviews;
  /** Failures first. */
  calls: CallView[];
  /** By `recordingId`. A recording that could not be read has none. */
  waveforms: Record<string, PageRecording>;
}

export const DATA_ELEMENT_ID = "data";

/** Also the id of the element that holds its audio. */
export function recordingId(callId: string, attempt: number): string {
  return `audio-${callId}-${attempt}`;
}

/** The id of the element that holds an attempt's pcap, deflated and in base 64. */
export function pcapId(callId: string, attempt: number): string {
  return `pcap-${callId}-${attempt}`;
}
