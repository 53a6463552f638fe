import { Failure, socketFailure, statusFailure } from "./failure.ts";

/** Over five minutes of speech. */
const MAX_ANSWER_BYTES = 16 * 2 ** 20;

/** A `fetch` that follows no redirect, and resolves only once the whole of a good answer is in. */
export async function exchange(url: string | URL | Request, init: RequestInit | undefined): Promise<Response> {
  const chunks: Uint8Array[] = [];
  try {
    const { ok, status, headers, body } = await fetch(url, { ...init, redirect: "manual" });
    let bytes = 0;
    for await (const chunk of body ?? []) {
      bytes += chunk.length;
      if (bytes > MAX_ANSWER_BYTES) throw new Failure("request", `sent more than ${MAX_ANSWER_BYTES / 2 ** 20} MiB`);
      chunks.push(chunk);
    }
    if (ok) return new Response(Buffer.concat(chunks), { headers });
    throw statusFailure(status, (name) => headers.get(name), reasonIn(Buffer.concat(chunks).toString()));
  } catch (error) {
    throw error instanceof Failure ? error : socketFailure(error);
  }
}

/** The words of an error in the shape of Deepgram, OpenAI or FastAPI. */
function reasonIn(body: string): string {
  try {
    const { err_msg, error, detail } = JSON.parse(body);
    const reason = [err_msg, error?.message, error, detail].find((part) => typeof part === "string");
    return reason ? `${reason}${typeof error?.code === "string" ? ` (${error.code})` : ""}` : body;
  } catch {
    return body;
  }
}
