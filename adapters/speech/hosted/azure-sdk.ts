// The SDK hides a refusal's status and Retry-After, reconnects by itself, hangs when the service closes early, and cannot
// close a socket that is still opening. It has no hook for any of these, so the rig watches each socket that it opens.
import { AsyncLocalStorage } from "node:async_hooks";
import type * as Sdk from "microsoft-cognitiveservices-speech-sdk";
import type { WebSocket } from "ws";
import { dropped, Failure, socketFailure, statusFailure } from "./failure.ts";

export type AzureSdk = Omit<typeof Sdk, "default">;

interface Watch {
  signal: AbortSignal;
  fail(failure: Failure): void;
  opened?: boolean;
}

interface SocketAdapter {
  open(): Promise<unknown>;
  privWebsocketClient?: WebSocket;
}

/** The close code of a request that is wrong, such as one for an unknown voice. */
const INVALID = 1007;
/** Lets the SDK read the messages that came just before a close. */
const CLOSE_GRACE_MS = 100;

const watches = new AsyncLocalStorage<Watch>();
let loading: Promise<AzureSdk> | undefined;

/** Runs one request, on one socket, which is closed when the signal ends. */
export async function withAzure<Answer>(signal: AbortSignal, run: (sdk: AzureSdk) => Promise<Answer>): Promise<Answer> {
  loading ??= load();
  const sdk = await loading;
  return new Promise((resolve, fail) => watches.run({ signal, fail }, () => run(sdk).then(resolve, fail)));
}

async function load(): Promise<AzureSdk> {
  const { default: sdk } = await import("microsoft-cognitiveservices-speech-sdk");
  const { WebsocketMessageAdapter } = await import(
    "microsoft-cognitiveservices-speech-sdk/distrib/lib/src/common.browser/WebsocketMessageAdapter.js"
  );
  sdk.Recognizer.enableTelemetry(false);
  // Node's own WebSocket, from version 22, sends no headers and tells no status.
  WebsocketMessageAdapter.forceNpmWebSocket = true;
  const adapter = WebsocketMessageAdapter.prototype as unknown as SocketAdapter;
  const { open } = adapter;
  adapter.open = function (this: SocketAdapter) {
    const watch = watches.getStore();
    if (!watch) return open.call(this);
    // A reconnection is left waiting for ever, which holds nothing open.
    if (watch.opened || watch.signal.aborted) return new Promise(() => {});
    watch.opened = true;
    const opening = open.call(this);
    if (this.privWebsocketClient) follow(this.privWebsocketClient, watch);
    return opening;
  };
  return sdk;
}

function follow(socket: WebSocket, { signal, fail }: Watch): void {
  signal.addEventListener("abort", () => socket.terminate());
  socket.on("unexpected-response", (_, { statusCode = 0, headers }) =>
    fail(statusFailure(statusCode, (name) => headers[name]?.toString())),
  );
  socket.on("error", (error) => fail(socketFailure(error)));
  socket.prependListener("close", (code, reason) => {
    const said = reason.toString();
    if (/throttl|too many|quota/i.test(said)) fail(new Failure("busy", "was over its limit", { said }));
    else if (code === INVALID) fail(new Failure("request", "refused the request", { said }));
    else if (!signal.aborted) setTimeout(() => fail(dropped()), CLOSE_GRACE_MS);
  });
}
