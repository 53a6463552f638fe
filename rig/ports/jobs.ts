import type { Job } from "../model/job.ts";
import type { Page, Paging } from "../model/paging.ts";

export type JobFilter = Partial<Pick<Job, "kind" | "schedule">> & { statuses?: readonly Job["status"][] };

/** The jobs of every service that uses this store. */
export interface JobLog {
  /** An active job is this process's until it ends. False if the store already has that turn of its schedule. */
  add(job: Job): boolean;
  update(id: string, changes: Partial<Job>): void;
  get(id: string): Job | undefined;
  /** Newest first. */
  list(filter: JobFilter, paging: Paging): Page<Job>;
  /** Those that are queued or running, oldest first. One whose service has died is marked as failed, and left out. */
  active(now: string): Job[];
  /** Whether any process is using one of the store's runs. */
  isAnyRunInUse(): boolean;
}
