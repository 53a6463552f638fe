import { RigError } from "../../rig/model/errors.ts";

/** A run's tokens. The most that a request can cost is set aside before it is sent, so requests at once cannot overspend. */
export class TokenBudget {
  readonly #limit: number;
  #spent = 0;
  #held = 0;
  #change = changed();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Waits while others hold what it needs. Call the result once, with what the request cost. */
  async hold(tokens: number): Promise<(spent: number) => void> {
    while (this.#spent + this.#held + tokens > this.#limit) {
      if (this.#spent + tokens > this.#limit) throw this.#refusal(tokens);
      await this.#change.promise;
    }
    this.#held += tokens;
    return (spent) => {
      this.#held -= tokens;
      this.#spent += spent;
      this.#change.resolve();
      this.#change = changed();
    };
  }

  #refusal(tokens: number): RigError {
    const left = Math.max(0, this.#limit - this.#spent);
    return new RigError({
      code: "provider-refused",
      message: `The run's budget of ${this.#limit} tokens is spent: ${left} are left, and a request could take ${tokens}.`,
      hint: "Raise models.tokenBudget in the agent file, or run fewer calls.",
    });
  }
}

function changed() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
