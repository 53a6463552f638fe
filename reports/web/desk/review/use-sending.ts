import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../rig/model/errors.ts";
import type { ApiNewReview, ApiReview } from "../../../api/review.ts";
import { post } from "../api.tsx";

export interface Sending {
  /** It does nothing while another review is on its way. */
  send(review: ApiNewReview): void;
  isBusy: boolean;
  error?: string;
}

export function useSending(onSent: (review: ApiReview) => void): Sending {
  // State would be set too late for the second click of two.
  const isOnItsWay = useRef(false);
  const [state, setState] = useState<Omit<Sending, "send">>({ isBusy: false });
  async function send(review: ApiNewReview) {
    if (isOnItsWay.current) return;
    isOnItsWay.current = true;
    setState({ isBusy: true });
    try {
      onSent(await post<ApiReview>("/reviews", review));
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: `Not saved. ${messageOf(error)}` });
    } finally {
      isOnItsWay.current = false;
    }
  }
  return { ...state, send };
}
