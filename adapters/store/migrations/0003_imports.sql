CREATE TABLE `imported_calls` (
	`call_id` text PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`digest` text NOT NULL,
	`source` text NOT NULL,
	`form` text NOT NULL,
	`imported_at` text NOT NULL,
	`duration_ms` integer,
	`verdict` text NOT NULL,
	`reason` text NOT NULL,
	FOREIGN KEY (`call_id`) REFERENCES `calls`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `imported_calls_by_digest` ON `imported_calls` (`digest`);--> statement-breakpoint
CREATE INDEX `imported_calls_by_run` ON `imported_calls` (`run_id`,`verdict`);--> statement-breakpoint
CREATE INDEX `imported_calls_by_time` ON `imported_calls` (`imported_at`);--> statement-breakpoint
CREATE TABLE `imported_failures` (
	`call_id` text NOT NULL,
	`requirement` text NOT NULL,
	`critical` integer NOT NULL,
	`turn` integer,
	`expect` text NOT NULL,
	`reason` text NOT NULL,
	PRIMARY KEY(`call_id`, `requirement`),
	FOREIGN KEY (`call_id`) REFERENCES `imported_calls`(`call_id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
ALTER TABLE `runs` ADD `origin` text DEFAULT 'simulated' NOT NULL;--> statement-breakpoint
CREATE INDEX `runs_by_origin` ON `runs` (`origin`,`started_at`);