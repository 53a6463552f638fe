CREATE TABLE `check_outcomes` (
	`assessment_id` integer NOT NULL,
	`requirement` text NOT NULL,
	`outcome` text NOT NULL,
	`judged` integer NOT NULL,
	`critical` integer NOT NULL,
	`feedback` integer NOT NULL,
	PRIMARY KEY(`assessment_id`, `requirement`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `revisions` (
	`run_id` text PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `standings` (
	`call_id` text PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`attempt` integer NOT NULL,
	`assessment_id` integer NOT NULL,
	`verdict` text NOT NULL,
	`critical` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `standings_by_run` ON `standings` (`run_id`,`verdict`);--> statement-breakpoint
INSERT OR IGNORE INTO check_outcomes (assessment_id, requirement, outcome, judged, critical, feedback)
	SELECT a.id, value ->> 'requirement', value ->> 'outcome', value ->> 'judged' IS NOT NULL, value ->> 'critical', value ->> 'feedback'
	FROM assessments a, json_each(a.body, '$.checks');--> statement-breakpoint
INSERT OR REPLACE INTO standings (call_id, run_id, attempt, assessment_id, verdict, critical)
	SELECT calls.id, calls.run_id, a.attempt, a.id, a.verdict,
		EXISTS (SELECT 1 FROM check_outcomes WHERE assessment_id = a.id AND critical AND NOT feedback AND outcome = 'failed')
	FROM calls JOIN assessments a ON a.id = (SELECT id FROM assessments WHERE call_id = calls.id ORDER BY attempt DESC, id DESC LIMIT 1);--> statement-breakpoint
CREATE TRIGGER assessment_added AFTER INSERT ON assessments BEGIN
	INSERT OR IGNORE INTO check_outcomes (assessment_id, requirement, outcome, judged, critical, feedback)
	SELECT new.id, value ->> 'requirement', value ->> 'outcome', value ->> 'judged' IS NOT NULL, value ->> 'critical', value ->> 'feedback'
	FROM json_each(new.body, '$.checks');
	INSERT OR REPLACE INTO standings (call_id, run_id, attempt, assessment_id, verdict, critical)
	SELECT calls.id, calls.run_id, new.attempt, new.id, new.verdict,
		EXISTS (SELECT 1 FROM check_outcomes WHERE assessment_id = new.id AND critical AND NOT feedback AND outcome = 'failed')
	FROM calls WHERE calls.id = new.call_id AND new.id = (SELECT id FROM assessments WHERE call_id = calls.id ORDER BY attempt DESC, id DESC LIMIT 1);
	INSERT INTO revisions VALUES ((SELECT run_id FROM calls WHERE id = new.call_id), 1) ON CONFLICT DO UPDATE SET revision = revision + 1;
END;--> statement-breakpoint
CREATE TRIGGER dial_added AFTER INSERT ON dials BEGIN
	INSERT INTO revisions VALUES ((SELECT run_id FROM calls WHERE id = new.call_id), 1) ON CONFLICT DO UPDATE SET revision = revision + 1;
END;--> statement-breakpoint
CREATE TRIGGER removal_added AFTER INSERT ON removals BEGIN
	INSERT INTO revisions VALUES ((SELECT run_id FROM calls WHERE id = new.call_id), 1) ON CONFLICT DO UPDATE SET revision = revision + 1;
END;--> statement-breakpoint
CREATE TRIGGER removal_undone AFTER DELETE ON removals BEGIN
	INSERT INTO revisions VALUES ((SELECT run_id FROM calls WHERE id = old.call_id), 1) ON CONFLICT DO UPDATE SET revision = revision + 1;
END;--> statement-breakpoint
CREATE TRIGGER comparison_added AFTER INSERT ON comparisons BEGIN
	INSERT INTO revisions VALUES (new.candidate_run_id, 1) ON CONFLICT DO UPDATE SET revision = revision + 1;
END;--> statement-breakpoint
CREATE TRIGGER run_changed AFTER UPDATE ON runs BEGIN
	INSERT INTO revisions VALUES (new.id, 1) ON CONFLICT DO UPDATE SET revision = revision + 1;
END;
