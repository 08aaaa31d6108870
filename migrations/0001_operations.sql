CREATE TABLE `buckets` (
	`bucket` integer PRIMARY KEY NOT NULL,
	`growth` integer NOT NULL,
	`state` integer NOT NULL,
	`copied` text
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `deletions` (
	`project_id` text NOT NULL,
	`model_uid` text NOT NULL,
	PRIMARY KEY(`project_id`, `model_uid`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `erasures` (
	`bucket` integer NOT NULL,
	`subject` text NOT NULL,
	`tag` text NOT NULL,
	`erased_at` integer NOT NULL,
	PRIMARY KEY(`bucket`, `subject`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `erasures_by_age` ON `erasures` (`erased_at`);--> statement-breakpoint
CREATE TABLE `placement` (
	`id` integer PRIMARY KEY NOT NULL,
	`position` integer NOT NULL,
	`from_count` integer NOT NULL,
	`to_count` integer NOT NULL,
	`cursor` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `refusals` (
	`reason` text PRIMARY KEY NOT NULL,
	CONSTRAINT "outdated" CHECK(reason != 'outdated'),
	CONSTRAINT "frozen" CHECK(reason != 'frozen'),
	CONSTRAINT "erased" CHECK(reason != 'erased'),
	CONSTRAINT "absent" CHECK(reason != 'absent'),
	CONSTRAINT "clash" CHECK(reason != 'clash'),
	CONSTRAINT "capped" CHECK(reason != 'capped'),
	CONSTRAINT "full" CHECK(reason != 'full')
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `stamps` (
	`project_id` text NOT NULL,
	`model_uid` text NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`project_id`, `model_uid`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `usage` (
	`project_id` text NOT NULL,
	`day` text NOT NULL,
	`price` real NOT NULL,
	`answers` integer NOT NULL,
	PRIMARY KEY(`project_id`, `day`, `price`)
) WITHOUT ROWID;
--> statement-breakpoint
ALTER TABLE `keys` ADD `name` text DEFAULT 'First key' NOT NULL;--> statement-breakpoint
ALTER TABLE `keys` ADD `created_at` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `keys` ADD `revoked_at` integer;--> statement-breakpoint
CREATE INDEX `keys_by_project` ON `keys` (`project_id`,`revoked_at`);--> statement-breakpoint
ALTER TABLE `projects` ADD `monthly_cap` integer;--> statement-breakpoint
ALTER TABLE `projects` ADD `rate_limit` integer DEFAULT 500 NOT NULL;--> statement-breakpoint
ALTER TABLE `projects` ADD `price_per_1000` real;--> statement-breakpoint
ALTER TABLE `projects` ADD `deleted_at` integer;--> statement-breakpoint
ALTER TABLE `users` ADD `bucket` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE UNIQUE INDEX `users_by_bucket` ON `users` (`bucket`,`model_uid`,`id`);--> statement-breakpoint
UPDATE `keys` SET `created_at` = (SELECT `created_at` FROM `projects` WHERE `id` = `keys`.`project_id`);--> statement-breakpoint
UPDATE `users` SET `bucket` = (
	WITH RECURSIVE step(place, state) AS (
		SELECT 0, 0
		UNION ALL
		SELECT place + 1, (state + unicode(substr(`users`.`id`, place + 1, 1))) * 48271 % 2147483647
		FROM step WHERE place < length(`users`.`id`)
	)
	SELECT state % 256 FROM step WHERE place = length(`users`.`id`)
);
