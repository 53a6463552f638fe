const DEADLINE_MS = 10_000;

/** Gives what went wrong, if anything did. The address is a secret, so nothing that could quote it is passed on. */
export async function postSummary(url: string, summary: object, deadlineMs = DEADLINE_MS): Promise<string | undefined> {
  const signal = AbortSignal.timeout(deadlineMs);
  try {
    const { ok, status, body } = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(summary),
      redirect: "manual",
      signal,
    });
    await body?.cancel();
    if (ok) return undefined;
    return `it answered ${status}${status >= 300 && status < 400 ? ", and redirects are not followed" : ""}`;
  } catch (error) {
    if (signal.aborted) return `it did not answer in ${deadlineMs / 1000} s`;
    const code = (error as { cause?: { code?: unknown } }).cause?.code;
    return `it could not be reached${typeof code === "string" ? ` (${code})` : ""}`;
  }
}
