// A call in the one-file report, whose audio and packets are in elements of the page.
import { useMemo } from "preact/hooks";
import { attemptNamed } from "../views/attempt-parts.ts";
import { nextFailedAfter, placeIn } from "../views/call-order.ts";
import type { AttemptView, CallView } from "../views/call-view.ts";
import { type PageData, type PageRecording, pcapId, recordingId } from "../views/page-data.ts";
import { callFragment } from "../views/phrases.ts";
import { AttemptPanel } from "./attempt-panel.tsx";
import { CallHead, CallNav } from "./call-head.tsx";
import { type Download, PCAP_NOTE } from "./downloads.tsx";
import { type Recording, withStretch } from "./recording.ts";
import { inflate, unpackWav } from "./sound.ts";
import { hrefOf, type Route } from "./use-route.ts";

interface Props {
  data: PageData;
  call: CallView;
  route: Route;
  back: Route;
  setRoute(route: Route): void;
}

const packedIn = (id: string) => document.getElementById(id)?.textContent ?? "";

export function CallPage({ data: { run, calls, waveforms }, call, route, back, setRoute }: Props) {
  const attempt = attemptNamed(call, route.attempt);
  const id = recordingId(call.id, attempt?.attempt ?? 0);
  const recording = useMemo(
    () => (attempt?.audio ? recordingIn(id, waveforms[id], attempt.audio.recording) : {}),
    [id],
  );
  const ids = calls.map((each) => each.id);
  const nextFailed = nextFailedAfter(calls, call.id);
  return (
    <div class="call-page">
      <CallNav
        back={{ name: "All calls", href: hrefOf(back) }}
        place={placeIn(ids, call.id)}
        hrefOfCall={callFragment}
      />
      <CallHead
        {...{ call, attempt }}
        agent={run.agent}
        hrefOfAttempt={(attempt) => hrefOf({ call: call.id, attempt })}
      />
      {attempt && (
        <AttemptPanel
          key={id}
          {...{ attempt, recording, route, setRoute }}
          downloads={downloadsOf(call.id, attempt)}
          openNextFailed={nextFailed ? () => location.assign(callFragment(nextFailed)) : undefined}
        />
      )}
    </div>
  );
}

function recordingIn(id: string, waveform: PageRecording | undefined, path: string): Recording {
  const storedAt = `Its recording was stored at ${path}`;
  if (!waveform) return { trouble: `This call's audio could not be read when the report was made. ${storedAt}` };
  const [outline, format] = [withStretch(undefined, waveform), waveform.embedded];
  if (!format) return { outline, trouble: `This call's audio did not fit in the report. ${storedAt}` };
  const source = async (asSent: boolean) => URL.createObjectURL(await unpackWav(packedIn(id), format, asSent));
  return { outline, source, hasSent: format.tracks > 2 };
}

function downloadsOf(callId: string, { attempt, audio, network }: AttemptView): Download[] {
  const id = pcapId(callId, attempt);
  const elsewhere = (name: string, path?: string) =>
    path ? [{ name, note: `It is not in this report. It was stored at ${path}` }] : [];
  const pcap = {
    ...{ name: "Packets (pcap)", note: PCAP_NOTE, fileName: `${callId}-${attempt}.pcap` },
    from: async () => new Blob([await inflate(packedIn(id))], { type: "application/vnd.tcpdump.pcap" }),
  };
  return [
    ...(document.getElementById(id) ? [pcap] : elsewhere(pcap.name, network?.pcap)),
    ...elsewhere("Recording at full quality (WAV)", audio?.recording),
  ];
}
