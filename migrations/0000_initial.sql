CREATE TABLE `answers` (
	`model_uid` text NOT NULL,
	`user_id` text NOT NULL,
	`version` integer NOT NULL,
	`id` text NOT NULL,
	`fingerprint` text NOT NULL,
	`created_at` integer NOT NULL,
	`body` text,
	PRIMARY KEY(`model_uid`, `user_id`, `version`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE UNIQUE INDEX `answers_by_id` ON `answers` (`model_uid`,`user_id`,`id`);--> statement-breakpoint
CREATE TABLE `items` (
	`model_uid` text NOT NULL,
	`id` text NOT NULL,
	`bytes` integer NOT NULL,
	`item_values` text NOT NULL,
	`meta` text,
	PRIMARY KEY(`model_uid`, `id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `keys` (
	`hash` text PRIMARY KEY NOT NULL,
	`project_id` text NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `layouts` (
	`model_uid` text NOT NULL,
	`id` text NOT NULL,
	`definition` text NOT NULL,
	PRIMARY KEY(`model_uid`, `id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `models` (
	`project_id` text NOT NULL,
	`id` text NOT NULL,
	`uid` text NOT NULL,
	`definition` text NOT NULL,
	`revision` text NOT NULL,
	`prior_id` text,
	`checked_at` integer DEFAULT 0 NOT NULL,
	`item_count` integer NOT NULL,
	`catalog_bytes` integer NOT NULL,
	PRIMARY KEY(`project_id`, `id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE UNIQUE INDEX `models_by_uid` ON `models` (`uid`);--> statement-breakpoint
CREATE TABLE `priors` (
	`model_uid` text NOT NULL,
	`id` text NOT NULL,
	`created_at` integer NOT NULL,
	`activity` integer NOT NULL,
	`population` text NOT NULL,
	PRIMARY KEY(`model_uid`, `id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `projects` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`created_at` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `ranges` (
	`model_uid` text NOT NULL,
	`attribute` text NOT NULL,
	`low` real NOT NULL,
	`high` real NOT NULL,
	PRIMARY KEY(`model_uid`, `attribute`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `users` (
	`model_uid` text NOT NULL,
	`id` text NOT NULL,
	`epoch` text NOT NULL,
	`version` integer NOT NULL,
	`answer_count` integer NOT NULL,
	`prior_id` text,
	`cache_key` text,
	`cache` text,
	PRIMARY KEY(`model_uid`, `id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `users_by_epoch` ON `users` (`model_uid`,`epoch`);