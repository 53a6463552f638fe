import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { knock } from "./knock.ts";

async function serve(onConnection) {
  const server = createServer((socket) => onConnection(socket.on("error", () => {}).resume())).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

test("a port that does not speak TLS takes ws: and fails wss:", async () => {
  const host = await serve((socket) => socket.write("HTTP/1.1 400 Bad Request\r\n\r\n"));

  await expect(knock(`ws://${host}/pcm`, 30_000)).resolves.toBeUndefined();
  await expect(knock(`wss://${host}/pcm`, 30_000)).rejects.toThrow(/TLS with .* failed/);
});

test("a handshake that is never answered is given up", async () => {
  const host = await serve(() => {});

  await expect(knock(`https://${host}`, 50)).rejects.toThrow("did not complete a connection");
});
