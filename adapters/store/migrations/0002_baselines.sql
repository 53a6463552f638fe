CREATE TABLE `acceptances` (
	`id` integer PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`accepted_at` text NOT NULL,
	`note` text,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `comparisons` (
	`id` text PRIMARY KEY NOT NULL,
	`made_at` text NOT NULL,
	`baseline_run_id` text NOT NULL,
	`candidate_run_id` text NOT NULL,
	`verdict` text NOT NULL,
	`body` text NOT NULL,
	FOREIGN KEY (`candidate_run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `comparisons_by_candidate` ON `comparisons` (`candidate_run_id`,`made_at`);--> statement-breakpoint
CREATE TABLE `dials` (
	`call_id` text NOT NULL,
	`attempt` integer NOT NULL,
	`started_at` text NOT NULL,
	PRIMARY KEY(`call_id`, `attempt`),
	FOREIGN KEY (`call_id`) REFERENCES `calls`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `disputes` (
	`id` integer PRIMARY KEY NOT NULL,
	`call_id` text NOT NULL,
	`raised_at` text NOT NULL,
	`note` text NOT NULL,
	FOREIGN KEY (`call_id`) REFERENCES `calls`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `disputes_by_call` ON `disputes` (`call_id`);--> statement-breakpoint
CREATE TABLE `removals` (
	`call_id` text NOT NULL,
	`attempt` integer NOT NULL,
	`removed_by` text NOT NULL,
	`removed_at` text NOT NULL,
	PRIMARY KEY(`call_id`, `attempt`),
	FOREIGN KEY (`call_id`) REFERENCES `calls`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
ALTER TABLE `calls` ADD `purpose` text;