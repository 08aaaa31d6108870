ALTER TABLE `erasures` ADD `spent_day` text;--> statement-breakpoint
ALTER TABLE `erasures` ADD `spent` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `projects` ADD `daily_allowance` integer DEFAULT 1000;--> statement-breakpoint
ALTER TABLE `users` ADD `spent_day` text;--> statement-breakpoint
ALTER TABLE `users` ADD `spent` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
DROP TABLE `refusals`;--> statement-breakpoint
CREATE TABLE `refusals` (
	`reason` text PRIMARY KEY NOT NULL,
	CONSTRAINT "outdated" CHECK(reason != 'outdated'),
	CONSTRAINT "frozen" CHECK(reason != 'frozen'),
	CONSTRAINT "erased" CHECK(reason != 'erased'),
	CONSTRAINT "absent" CHECK(reason != 'absent'),
	CONSTRAINT "clash" CHECK(reason != 'clash'),
	CONSTRAINT "capped" CHECK(reason != 'capped'),
	CONSTRAINT "full" CHECK(reason != 'full'),
	CONSTRAINT "spent" CHECK(reason != 'spent')
) WITHOUT ROWID;
