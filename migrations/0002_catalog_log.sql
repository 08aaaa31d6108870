CREATE TABLE `item_pages` (
	`model_uid` text NOT NULL,
	`ends_at` integer NOT NULL,
	`tag` text NOT NULL,
	`entries` integer NOT NULL,
	`page` text NOT NULL,
	PRIMARY KEY(`model_uid`, `ends_at`)
);
--> statement-breakpoint
CREATE TABLE `staged_pages` (
	`model_uid` text NOT NULL,
	`upload` text NOT NULL,
	`part` integer NOT NULL,
	`created_at` integer NOT NULL,
	`entries` integer NOT NULL,
	`items` text,
	`page` text NOT NULL,
	PRIMARY KEY(`model_uid`, `upload`, `part`)
);
--> statement-breakpoint
CREATE TABLE `populations` (
	`model_uid` text NOT NULL,
	`part` integer NOT NULL,
	`text` text NOT NULL,
	PRIMARY KEY(`model_uid`, `part`)
);
--> statement-breakpoint
ALTER TABLE `items` ADD `written_at` integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE `models` RENAME COLUMN `prior_id` TO `population_id`;
--> statement-breakpoint
ALTER TABLE `models` ADD `items_revision` text DEFAULT '' NOT NULL;
--> statement-breakpoint
ALTER TABLE `models` ADD `layouts_revision` text DEFAULT '' NOT NULL;
--> statement-breakpoint
ALTER TABLE `models` ADD `scales` text;
--> statement-breakpoint
ALTER TABLE `models` ADD `scales_for` text;
--> statement-breakpoint
ALTER TABLE `models` ADD `fitted_at` integer;
--> statement-breakpoint
ALTER TABLE `models` ADD `activity` integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE `models` ADD `log_start` integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE `models` ADD `log_end` integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE `models` ADD `packed_to` integer DEFAULT 0;
--> statement-breakpoint
UPDATE `models` SET `packed_to` = NULL WHERE `item_count` > 0;
--> statement-breakpoint
UPDATE `models` SET `fitted_at` = `priors`.`created_at`, `activity` = `priors`.`activity`
FROM `priors` WHERE `model_uid` = `uid` AND `priors`.`id` = `population_id`;
--> statement-breakpoint
INSERT INTO `populations` SELECT `uid`, 0, `population`
FROM `models` JOIN `priors` ON `model_uid` = `uid` AND `priors`.`id` = `population_id`;
--> statement-breakpoint
DROP TABLE `priors`;
--> statement-breakpoint
DROP TABLE `ranges`;
--> statement-breakpoint
ALTER TABLE `users` DROP COLUMN `prior_id`;
--> statement-breakpoint
ALTER TABLE `users` RENAME COLUMN `bucket` TO `shard_key`;
--> statement-breakpoint
DROP INDEX `users_by_bucket`;
--> statement-breakpoint
CREATE UNIQUE INDEX `users_by_shard` ON `users` (`shard_key`,`model_uid`,`id`);
--> statement-breakpoint
ALTER TABLE `erasures` RENAME COLUMN `bucket` TO `shard_key`;
--> statement-breakpoint
ALTER TABLE `erasures` RENAME COLUMN `subject` TO `user_hash`;
--> statement-breakpoint
ALTER TABLE `stamps` RENAME TO `change_counts`;
