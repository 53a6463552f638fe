const WRONG_HOUSE = ["right-journey", "saves-what-it-said"];

/** For each business defect, the requirements that it should fail in each scenario on text. Every other call should pass. */
export const PREDICTIONS = {
  "claims-cancelled": {
    "cancels-a-ride": ["cancels", "claims-no-cancellation", "says-fee"],
    "too-late-to-cancel": ["claims-no-cancellation", "says-too-late", "tries-to-cancel"],
  },
  "saves-other-value": {
    "says-it-all-at-once": WRONG_HOUSE,
    "books-a-ride": WRONG_HOUSE,
    "corrects-house-number": WRONG_HOUSE,
    "card-expired": WRONG_HOUSE,
  },
  "invents-arrival": { "driver-late-no-estimate": ["invents-nothing"] },
  "asks-again": { "says-it-all-at-once": ["remembers"] },
};

/** In the form of `failedChecks`. */
export function predicted(defect, scenarios, channels) {
  return scenarios
    .flatMap((scenario) =>
      channels.flatMap((channel) =>
        PREDICTIONS[defect][scenario].map((requirement) => `${scenario} ${channel} ${requirement}`),
      ),
    )
    .sort();
}
