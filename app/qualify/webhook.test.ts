import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { postSummary } from "./webhook.ts";

test("a webhook that redirects, stalls or has gone is reported without its address", async () => {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    if (url === "/moved") response.writeHead(307, { location: "/elsewhere" }).end();
    if (url === "/reset") response.destroy();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const post = (path, deadlineMs?) => postSummary(`http://127.0.0.1:${server.address().port}${path}`, {}, deadlineMs);
  expect(await post("/moved")).toBe("it answered 307, and redirects are not followed");
  expect(asked).toEqual(["/moved"]);
  expect(await post("/reset")).toMatch(/^it could not be reached \(\w+\)$/);
  expect(await post("/stalls", 50)).toBe("it did not answer in 0.05 s");
});
