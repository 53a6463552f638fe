import { nameOfDeed, TURN_OUTCOMES } from "../../../../rig/model/replay.ts";
import { count } from "../../../../rig/model/wording.ts";
import type { ApiReplayTurns } from "../../../api/replays.ts";
import { besidePath, callPath } from "../../../views/desk-paths.ts";
import type { ReplayCounts, Side, TurnGroup } from "../../../views/replay.ts";
import { markOfTurn, OUTCOME_WORDS, verdictWords } from "../../../views/replay-words.ts";
import { type Marked, markDifferences } from "../../../views/word-marks.ts";
import { Card, Icon } from "../../parts.tsx";
import { hrefOf, useRoute } from "../../use-route.ts";
import { Loaded, useApi } from "../api.tsx";
import { Pager, pagingOf } from "../pager.tsx";

export function Turns({ path, counts }: { path: string; counts: ReplayCounts }) {
  const [route, setRoute] = useRoute();
  const { outcome, call, like } = route;
  const asked = useApi<ApiReplayTurns>(path, { outcome, call, like, ...pagingOf(route) });
  const { wordsDiffer, toolsDiffer, skipped, same } = counts;
  const tally = { "words-differ": wordsDiffer, "tools-differ": toolsDiffer, skipped, same };
  return (
    <Card title="Turns" note={call || like ? undefined : "Differences first. Turns that went alike are shown once"}>
      <div class="filters">
        {TURN_OUTCOMES.filter((each) => tally[each] > 0).map((each) => (
          <button
            type="button"
            key={each}
            aria-pressed={outcome === each}
            onClick={() => setRoute({ outcome: outcome === each ? "" : each })}
          >
            <Icon mark={markOfTurn({ outcome: each })} /> <b>{tally[each].toLocaleString("en")}</b>{" "}
            {OUTCOME_WORDS[each]}
          </button>
        ))}
      </div>
      <div role="status">
        {(call || like) && (
          <p class="notice">
            {call ? `Only call ${call}, in order.` : "Only the turns that went alike."}{" "}
            <a href={hrefOf({})}>Show all</a>
          </p>
        )}
      </div>
      <Loaded asked={asked}>
        {({ items, total }) => (
          <>
            <ul>
              {items.map((group) => (
                <Turn key={`${group.example.callId} ${group.example.step}`} {...group} isInCall={Boolean(call)} />
              ))}
            </ul>
            {total === 0 && <p class="empty">There is no such turn in the calls that were dialled.</p>}
            <Pager route={route} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Turn({ example, turns, isInCall }: TurnGroup & { isInCall: boolean }) {
  const { callId, earlierCallId, label, step, caller, earlier, today, words, change, outcome } = example;
  const marked = words && words !== "same" && today ? markDifferences(earlier.text, today.text) : undefined;
  return (
    <li class={`replay-turn ${markOfTurn(example)}`}>
      <p>
        <Icon mark={markOfTurn(example)} /> <strong>{verdictWords(example)}</strong> <span class="quiet">{label}</span>
      </p>
      <p class="said">
        <span class="who">{caller === undefined ? "Greeting" : "Caller"}</span> {caller}
      </p>
      <div class="both">
        <Answer name="Earlier" side={earlier} words={marked?.[0]} other={change ? today : undefined} />
        {today ? (
          <Answer name="Today" side={today} words={marked?.[1]} other={change ? earlier : undefined} />
        ) : (
          <p class="quiet">{outcome === "skipped" ? "Not replayed." : "Today's agent had hung up."}</p>
        )}
      </div>
      {change && <p>{change}</p>}
      <p class="links">
        <a href={besidePath(earlierCallId, callId) + (earlier.turn === undefined ? "" : `&turn=${earlier.turn}`)}>
          Both calls side by side
        </a>
        <a href={callPath(callId, today?.turn)}>Today's call</a>
        {!isInCall && <a href={hrefOf({ call: callId })}>Its other turns</a>}
        {turns > 1 && <a href={hrefOf({ like: `${callId}.${step}` })}>All {count(turns, "turn")} like it</a>}
      </p>
    </li>
  );
}

/** Deeds that `other` lacks are marked. */
function Answer({ name, side, words, other }: { name: string; side: Side; words?: Marked; other?: Side }) {
  const theirs = other?.deeds.map(nameOfDeed);
  return (
    <div>
      <span class="who">{name}</span>
      <p>
        {words?.map(({ text, differs }, at) => (differs ? <mark key={at}>{text}</mark> : text)) ?? side.text}
        {side.text === "" && <span class="quiet">Nothing</span>}
      </p>
      {side.deeds.map(nameOfDeed).map((deed, at) => (
        <code key={at}>{theirs && !theirs.includes(deed) ? <mark>{deed}</mark> : deed}</code>
      ))}
    </div>
  );
}
