// Starts the service's jobs. It is started before the service lowers its priority, so that they do not inherit that.
import type { ChildProcess } from "node:child_process";
import { messageOf } from "../../rig/model/errors.ts";
import type { News } from "../cli/host.ts";
import { forkScript, serveParent } from "./own-process.ts";

export type Order = { id: string } & ({ type: "start"; args: string[] } | { type: "stop" | "kill" });
export type JobNews = News | { type: "exit"; code: number | null; signal: string | null };
export interface Relayed {
  id: string;
  news: JobNews;
}

const jobs = new Map<string, ChildProcess>();

function start(id: string, args: string[]): void {
  const relay = (news: JobNews) => process.send?.({ id, news } satisfies Relayed, () => {});
  const child = forkScript("job.js", args, process.env);
  jobs.set(id, child);
  child.on("message", relay);
  child.on("error", (error) => relay({ type: "failure", message: messageOf(error) }));
  child.on("close", (code, signal) => {
    jobs.delete(id);
    relay({ type: "exit", code, signal });
  });
}

serveParent(() => ({}));
process.on("message", (order: Order) => {
  if (order.type === "start") start(order.id, order.args);
  else if (order.type === "stop") jobs.get(order.id)?.send("stop", () => {});
  else jobs.get(order.id)?.kill("SIGKILL");
});
