import type { CallPageView } from "../../../views/call-page.ts";
import type { AttemptView, CallView, TurnView } from "../../../views/call-view.ts";
import type { KeyNames } from "../../key-list.tsx";
import { AsScenario } from "../real-calls/as-scenario.tsx";
import { REVIEW_KEYS, ReviewControls } from "../review/controls.tsx";

export interface CallActionProps {
  call: CallView;
  run: CallPageView["run"];
  /** The one that is shown. */
  attempt: AttemptView;
  /** The one that was chosen, which the address names. */
  turn?: TurnView;
  /** Asks for the call again, once something has been added to it. */
  reload(): void;
}

/** The keys that the cards add, for the page's list of them. */
export const ACTION_KEYS: KeyNames = { ...REVIEW_KEYS };

/**
 * What can be done about a call: one line for each card. They stay in view beneath the checks.
 * A card may call `useKeys`. The page has taken Space, the arrows, Esc, `?`, `f`, `n`, `p`,
 * `1`, `2`, `h`, `b`, `l`, `<`, `>`, `+`, `-` and `0`, and the review `a`, `c`, `d`, `t` and `q`.
 */
export function CallActions(props: CallActionProps) {
  return (
    <div class="call-actions">
      <ReviewControls {...props} />
      {!props.attempt.workspace && <AsScenario callId={props.call.id} />}
    </div>
  );
}
