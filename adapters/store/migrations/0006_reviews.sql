CREATE TABLE `reviews` (
	`id` text PRIMARY KEY NOT NULL,
	`call_id` text NOT NULL,
	`assessment_id` integer NOT NULL,
	`kind` text NOT NULL,
	`reviewer` text NOT NULL,
	`made_at` text NOT NULL,
	`requirement` text,
	`turn` integer,
	`dispute_id` text,
	`note` text,
	FOREIGN KEY (`call_id`) REFERENCES `calls`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`assessment_id`) REFERENCES `assessments`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `reviews_by_call` ON `reviews` (`call_id`);--> statement-breakpoint
CREATE INDEX `reviews_by_assessment` ON `reviews` (`assessment_id`);--> statement-breakpoint
CREATE INDEX `reviews_by_dispute` ON `reviews` (`dispute_id`);--> statement-breakpoint
CREATE INDEX `reviews_by_kind` ON `reviews` (`kind`,`made_at`);--> statement-breakpoint
CREATE TABLE `triage` (
	`assessment_id` integer PRIMARY KEY NOT NULL,
	`why` text NOT NULL,
	`doubt` text,
	`turn` integer
);
--> statement-breakpoint
DROP TABLE `disputes`;--> statement-breakpoint
WITH found AS MATERIALIZED (
	SELECT a.id, triage_of(a.call_id, a.verdict, h.body, t.body -> '$.job.language') AS it
	FROM assessments a JOIN hearings h ON h.id = a.hearing_id JOIN attempts t ON t.call_id = a.call_id AND t.attempt = a.attempt
)
INSERT INTO triage (assessment_id, why, doubt, turn)
	SELECT id, it ->> 'why', it ->> 'doubt', it ->> 'turn' FROM found WHERE it ->> 'why' IS NOT NULL;--> statement-breakpoint
CREATE TRIGGER review_added AFTER INSERT ON reviews BEGIN
	INSERT INTO revisions VALUES ((SELECT run_id FROM calls WHERE id = new.call_id), 1) ON CONFLICT DO UPDATE SET revision = revision + 1;
END;
