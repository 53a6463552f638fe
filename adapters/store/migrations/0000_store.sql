CREATE TABLE `assessments` (
	`id` integer PRIMARY KEY NOT NULL,
	`call_id` text NOT NULL,
	`attempt` integer NOT NULL,
	`hearing_id` integer NOT NULL,
	`verdict` text NOT NULL,
	`cause` text,
	`body` text NOT NULL,
	FOREIGN KEY (`hearing_id`) REFERENCES `hearings`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`call_id`,`attempt`) REFERENCES `attempts`(`call_id`,`attempt`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `assessments_by_attempt` ON `assessments` (`call_id`,`attempt`,`id`,`verdict`);--> statement-breakpoint
CREATE TABLE `attempts` (
	`call_id` text NOT NULL,
	`attempt` integer NOT NULL,
	`reached_world` integer NOT NULL,
	`recording` text,
	`sent` text,
	`body` text NOT NULL,
	PRIMARY KEY(`call_id`, `attempt`),
	FOREIGN KEY (`call_id`) REFERENCES `calls`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `calls` (
	`id` text PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`position` integer NOT NULL,
	`scenario` text NOT NULL,
	`channel` text NOT NULL,
	`style` text NOT NULL,
	`line` text NOT NULL,
	`repeat` integer NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `calls_by_run` ON `calls` (`run_id`,`position`);--> statement-breakpoint
CREATE TABLE `hearings` (
	`id` integer PRIMARY KEY NOT NULL,
	`call_id` text NOT NULL,
	`attempt` integer NOT NULL,
	`engine` text NOT NULL,
	`body` text NOT NULL,
	FOREIGN KEY (`call_id`,`attempt`) REFERENCES `attempts`(`call_id`,`attempt`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `hearings_by_attempt` ON `hearings` (`call_id`,`attempt`);--> statement-breakpoint
CREATE TABLE `runs` (
	`id` text PRIMARY KEY NOT NULL,
	`started_at` text NOT NULL,
	`ended_at` text,
	`status` text NOT NULL,
	`pack` text NOT NULL,
	`agent_name` text NOT NULL,
	`agent_version` text NOT NULL,
	`local` integer NOT NULL,
	`channels` text NOT NULL,
	`requested` integer NOT NULL,
	`body` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `runs_by_start` ON `runs` (`started_at`);--> statement-breakpoint
CREATE INDEX `runs_by_agent` ON `runs` (`agent_name`,`agent_version`);