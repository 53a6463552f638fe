CREATE TABLE `sightings` (
	`run_id` text NOT NULL,
	`channel` text NOT NULL,
	`kind` text NOT NULL,
	PRIMARY KEY(`run_id`, `channel`, `kind`),
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
