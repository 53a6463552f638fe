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
	FOREIGN KEY (`baseline_run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`candidate_run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `comparisons_by_candidate` ON `comparisons` (`candidate_run_id`,`made_at`);--> statement-breakpoint
ALTER TABLE `calls` ADD `purpose` text;