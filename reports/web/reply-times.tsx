import { count, duration } from "../../rig/model/wording.ts";
import { latencyInWords } from "../views/latency.ts";
import type { ReplyTimes } from "../views/reply-times.ts";
import { Card } from "./parts.tsx";

export function ReplyTimesCard({ replyTimes }: { replyTimes?: ReplyTimes }) {
  if (!replyTimes) return null;
  const { stepMs, channels } = replyTimes;
  return (
    <Card title="Reply times" note={`Every reply, with or without a tool request, in steps of ${duration(stepMs)}.`}>
      <div class="reply-times">
        {channels.map((figures) => {
          const { channel, bins } = figures;
          const most = Math.max(...bins);
          const last = bins.length - 1;
          const labels = bins.map((replies, bin) => {
            const until = bin === last ? "or more" : `to ${duration((bin + 1) * stepMs)}`;
            return `${duration(bin * stepMs)} ${until}: ${count(replies, "reply", "replies")}`;
          });
          return (
            <figure key={channel}>
              <figcaption>
                <strong>{channel}</strong> <span class="quiet">{latencyInWords(figures)}</span>
              </figcaption>
              <div class="bins" role="img" aria-label={labels.filter((_, bin) => bins[bin]).join("; ")}>
                {bins.map((replies, bin) => (
                  <span
                    key={bin}
                    title={labels[bin]}
                    style={{ height: replies > 0 ? `max(2px, ${(100 * replies) / most}%)` : 0 }}
                  />
                ))}
              </div>
              <p class="ends" aria-hidden="true">
                <span>0</span>
                <span>{duration(last * stepMs)}+</span>
              </p>
            </figure>
          );
        })}
      </div>
    </Card>
  );
}
